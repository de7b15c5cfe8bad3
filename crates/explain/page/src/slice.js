// The height slice: the plan shows only what reaches in between its two ends.

import { byId } from "./dom.js";
import { rounded } from "./words.js";

/** @import { Level } from "./level.js" */

export class Slice {
  #ends = ["lowest", "highest"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
  #level;

  /**
   * @param {Level} level
   * @param {() => void} changed
   */
  constructor(level, changed) {
    this.#level = level;
    const [lowest, highest] = this.#ends;
    for (const end of this.#ends) {
      end.oninput = () => {
        // One end pushes the other.
        if (lowest.valueAsNumber > highest.valueAsNumber) lowest.value = highest.value = end.value;
        this.#show();
        changed();
      };
    }
    this.#show();
  }

  get heights() {
    const { bounds, slack } = this.#level;
    const [low, high] = this.#ends.map(
      (end) => bounds.min[2] + (bounds.max[2] - bounds.min[2]) * end.valueAsNumber,
    );
    return [low - slack, high + slack];
  }

  /**
   * Widens the slice, if it must, to take in a height.
   * @param {number} z
   */
  admit(z) {
    const [low, high] = this.heights;
    if (z < low) this.#ends[0].value = "0";
    if (z > high) this.#ends[1].value = "1";
    this.#show();
  }

  #show() {
    this.#ends.forEach((end) => byId("slice").style.setProperty(`--${end.id}`, end.value));
    byId("heights").textContent = this.heights.map((z) => rounded(this.#level, z)).join(" to ");
  }
}
