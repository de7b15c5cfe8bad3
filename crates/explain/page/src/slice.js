// The height slice: the plan shows only what reaches in between its two ends. To show a place under
// an upper storey, it may also cut away all from that storey up, until the reader moves an end.

import { byId } from "./dom.js";
import { rounded } from "./words.js";

/** @import { Bounds } from "./geometry.js" */
/** @import { Level } from "./level.js" */

export class Slice {
  #ends = ["lowest", "highest"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
  #cutaway = Infinity;
  #level;
  #changed;

  /**
   * @param {Level} level
   * @param {() => void} changed
   */
  constructor(level, changed) {
    this.#level = level;
    this.#changed = changed;
    const [lowest, highest] = this.#ends;
    for (const end of this.#ends) {
      end.oninput = () => {
        // One end pushes the other.
        if (lowest.valueAsNumber > highest.valueAsNumber) lowest.value = highest.value = end.value;
        this.cutAway(Infinity);
      };
    }
    byId("cutaway").onclick = () => this.cutAway(Infinity);
    this.#show();
  }

  /** Its two ends. */
  get heights() {
    const { bounds, slack } = this.#level;
    const [low, high] = this.#ends.map(
      (end) => bounds.min[2] + (bounds.max[2] - bounds.min[2]) * end.valueAsNumber,
    );
    return [low - slack, high + slack];
  }

  /** The same, less what is cut away. */
  get shown() {
    const [low, high] = this.heights;
    return [low, Math.min(high, this.#cutaway - this.#level.slack)];
  }

  /**
   * Those that reach in between its ends.
   * @template {{ bounds: Bounds }} Thing
   * @param {Thing[]} things
   */
  within(things) {
    const [low, high] = this.heights;
    return things.filter(({ bounds }) => bounds.min[2] <= high && low <= bounds.max[2]);
  }

  /**
   * Moves an end out, if it must, to take in a height.
   * @param {number} z
   */
  admit(z) {
    const [low, high] = this.heights;
    if (z < low) this.#ends[0].value = "0";
    if (z > high) this.#ends[1].value = "1";
  }

  /** @param {number} z */
  cutAway(z) {
    this.#cutaway = z <= this.heights[1] ? z : Infinity;
    this.#show();
    this.#changed();
  }

  #show() {
    const level = this.#level;
    this.#ends.forEach((end) => byId("slice").style.setProperty(`--${end.id}`, end.value));
    byId("heights").textContent = this.heights.map((z) => rounded(level, z)).join(" to ");
    byId("cutaway").hidden = this.#cutaway === Infinity;
    byId("cutaway").textContent = `Cut away from ${rounded(level, this.#cutaway)} up: put back`;
  }
}
