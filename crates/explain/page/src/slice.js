// The height slice: the plan shows only what reaches in between its two ends. To show a place under
// an upper storey, it may also cut away all from that storey up, until the reader moves an end.

import { byId } from "./dom.js";
import { clamp } from "./geometry.js";
import { rounded } from "./words.js";

/** @import { Bounds } from "./geometry.js" */
/** @import { Level } from "./level.js" */

/** The share of the pieces at either end whose heights may be far from the rest. */
const OUTLIERS = 0.02;

/**
 * From a share of the slider to a height. A few sectors far above or below the rest, as dummy
 * sectors are, get no more of it than the rest do.
 * @param {Level} level
 */
function scaleOf({ pieces, bounds }) {
  const [bottom, top] = [bounds.min[2], bounds.max[2]];
  const rank = Math.floor(OUTLIERS * pieces.length);
  const low = Float64Array.from(pieces, (it) => it.bounds.min[2]).sort()[rank] ?? bottom;
  const high =
    Float64Array.from(pieces, (it) => it.bounds.max[2])
      .sort()
      .at(~rank) ?? top;
  const spans = [low - bottom, high - low, top - high];
  const widths = spans.map((span, at) => (at === 1 ? span : Math.min(span, spans[1] / 2 || span)));
  return (/** @type {number} */ share) => {
    let [height, left] = [bottom, share * (widths[0] + widths[1] + widths[2])];
    widths.forEach((width, at) => {
      if (width > 0) height += spans[at] * clamp(left / width, 0, 1);
      left -= width;
    });
    return height;
  };
}

export class Slice {
  #ends = ["lowest", "highest"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
  #cutaway = Infinity;
  #level;
  #changed;
  #heightAt;

  /**
   * @param {Level} level
   * @param {() => void} changed
   */
  constructor(level, changed) {
    this.#level = level;
    this.#changed = changed;
    this.#heightAt = scaleOf(level);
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
    const [low, high] = this.#ends.map((end) => this.#heightAt(end.valueAsNumber));
    return [low - this.#level.slack, high + this.#level.slack];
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
