// The counts and numbers beside the eye's view.

import { copyable } from "./copy.js";
import { html, refill, swatch } from "./dom.js";
import { clamp } from "./geometry.js";
import { HUES, css } from "./palette.js";
import { flagsOf, grouped, inLevel, onPlan } from "./words.js";

/** @import { Vector } from "./geometry.js" */
/** @import { Eye, Level } from "./level.js" */
/** @import { Culling, Fate, Walk } from "./walk.js" */

/** @type {[Fate, string][]} */
const FATES = [
  ["drawn", "Drawn"],
  ["facing", "Facing away"],
  ["cone", "Outside the cone"],
  ["set", "Not in the visible set"],
];

/**
 * How many pieces meet each fate, with a switch for each kind of culling.
 * @param {Level} level
 * @param {Culling} culling
 * @param {() => void} changed
 */
export function tallyOf(level, culling, changed) {
  const rows = FATES.filter(([fate]) => fate !== "set" || level.sets).map(([fate, title]) => {
    const [count, bar] = [html("output", { id: `${fate}-count` }), swatch(css(HUES[fate]))];
    const row = html("label", {}, swatch(css(HUES[fate])), title, count);
    if (fate !== "drawn") {
      const box = html("input", { type: "checkbox", checked: "", "aria-label": title });
      box.onchange = () => {
        culling[fate] = box.checked;
        changed();
      };
      row.append(box);
    }
    return { fate, count, bar, row };
  });
  const bars = html("div", { class: "shares" }, ...rows.map(({ bar }) => bar));
  return {
    element: html("div", { class: "tally" }, bars, ...rows.map(({ row }) => row)),
    show(/** @type {Walk} */ { fates }) {
      for (const { fate, count, bar } of rows) {
        const total = fates.filter((met) => met === fate).length;
        [count.textContent, bar.style.flexGrow] = [grouped(total), `${total}`];
      }
    },
  };
}

/**
 * The eye's place and angles, as numbers to type over and as arguments to copy.
 * @param {Level} level
 * @param {Eye} eye
 * @param {(position: Vector) => void} carry
 */
export function dialsOf(level, eye, carry) {
  const names = ["x", "y", "z", "yaw", "pitch", "width"];
  const inputs = names.map(() => html("input", { type: "number", step: "any" }));
  const values = () => [...inLevel(level, eye.position), eye.yaw, eye.pitch, eye.width];
  inputs.forEach((input, at) => {
    input.onchange = () => {
      const typed = Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : values()[at];
      const [x, y, z, yaw, pitch, width] = values().with(at, typed);
      Object.assign(eye, { yaw, pitch, width: clamp(width, 1, 179) });
      carry(onPlan(level, [x, y, z]));
    };
  });
  const [labels, flags] = [names.map((name, at) => html("label", {}, name, inputs[at])), html("p")];
  return {
    element: html("div", { class: "dials" }, ...labels, flags),
    show() {
      const shown = values().map((value) => Number(value.toPrecision(6)));
      shown.forEach((value, at) => (inputs[at].value = `${value}`));
      refill(flags, [
        copyable(`${flagsOf(shown.slice(0, 3), shown.slice(3, 5))} --fov ${shown[5]}`),
      ]);
    },
  };
}
