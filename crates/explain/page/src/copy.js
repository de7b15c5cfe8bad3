// Text that a click copies. Every place that the page names is given as this.

import { button } from "./dom.js";
import { coordinates } from "./words.js";

/** @import { Vector } from "./geometry.js" */
/** @import { Level } from "./level.js" */

/** @param {string} text */
export function copyable(text) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      document.querySelector(".copied")?.classList.remove("copied");
      element.classList.add("copied");
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      prompt("Copy this:", text);
    }
  };
  const element = button(
    { class: "copy", title: "Copy", "aria-label": `Copy ${text}` },
    copy,
    text,
  );
  return element;
}

/** @type {(level: Level, place: Vector) => HTMLElement} */
export const copyablePlace = (level, place) => copyable(coordinates(level, place));
