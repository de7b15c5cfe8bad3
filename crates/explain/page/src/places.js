// Numbered lists of the worst places, each of which can be visited and copied.

import { copyablePlace } from "./copy.js";
import { button, html, refill } from "./dom.js";
import { distance } from "./geometry.js";

/** @import { Choice } from "./choice.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Vector } from "./geometry.js" */
/** @import { Level } from "./level.js" */
/** @import { Rgb } from "./palette.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {{ text: string, place: Vector | null, subject: object, choice: () => Choice }} Entry */

export const LISTED = 5;

/** Two places in a list are at least this share of the level's size apart. */
const APART = 1 / 20;

/**
 * The first few entries that are not beside an earlier one.
 * @template {{ place: Vector }} Placed
 * @param {Level} level
 * @param {Placed[]} ranked
 */
export function firstApart({ size }, ranked) {
  /** @type {Placed[]} */
  const kept = [];
  for (const next of ranked) {
    if (kept.every(({ place }) => distance(place, next.place) > size * APART)) kept.push(next);
    if (kept.length === LISTED) break;
  }
  return kept;
}

export class PlaceList {
  /** @type {Entry[]} */
  #entries = [];
  #desk;

  /**
   * @param {Desk} desk
   * @param {string} id
   */
  constructor(desk, id) {
    this.#desk = desk;
    this.element = html("ol", { id, class: "places" });
  }

  /** @param {Entry[]} entries */
  show(entries) {
    const desk = this.#desk;
    const rows = entries.map(({ text, place, subject, choice }) => {
      const state = { class: "link", "aria-pressed": `${subject === desk.choice.subject}` };
      const visit = button(state, () => desk.visit({ ...choice(), subject }), text);
      return html("li", {}, visit, place ? copyablePlace(desk.level, place) : "");
    });
    this.#entries = entries;
    refill(this.element, rows);
  }

  /**
   * Marks each place with its number.
   * @param {Pen} pen
   * @param {Rgb} hue
   */
  draw(pen, hue) {
    for (const [at, { place }] of [...this.#entries.entries()].reverse())
      if (place) pen.pin(place, at + 1, hue);
  }
}
