// Steps through a count, by hand or by itself.

import { button, html } from "./dom.js";

/** Playing starts with one step in a beat, and speeds up so that any count ends soon. */
const [SLOWEST_BEAT_MS, FASTEST_BEAT_MS, GROWTH] = [500, 50, 1.04];

export class Player {
  #slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  #play = button({ class: "primary" }, () => (this.#beat ? this.#stop() : this.#start()), "Play");
  #beat = 0;
  #moved;

  /** @param {(step: number) => void} moved */
  constructor(moved) {
    this.#moved = moved;
    const byHand = (/** @type {number} */ change) => () => {
      this.#stop();
      this.#go(this.step + change);
    };
    this.#slider.oninput = byHand(0);
    const back = button({ "aria-label": "Step back" }, byHand(-1), "‹");
    const on = button({ "aria-label": "Step on" }, byHand(1), "›");
    this.element = html("div", { class: "player" }, this.#play, back, on, this.#slider);
  }

  get step() {
    return this.#slider.valueAsNumber;
  }

  /**
   * @param {number} step
   * @param {number} last
   */
  set(step, last) {
    this.#stop();
    Object.assign(this.#slider, { max: last, value: step });
  }

  get #isAtEnd() {
    return this.#slider.value === this.#slider.max;
  }

  /** @param {number} step */
  #go(step) {
    this.#slider.valueAsNumber = step;
    this.#moved(this.step);
  }

  #start() {
    this.#play.textContent = "Pause";
    const next = () => {
      if (!this.element.isConnected) return this.#stop();
      this.#go(this.#isAtEnd ? 0 : Math.floor(this.step * GROWTH) + 1);
      if (this.#isAtEnd) return this.#stop();
      this.#beat = setTimeout(next, Math.max(SLOWEST_BEAT_MS * 0.93 ** this.step, FASTEST_BEAT_MS));
    };
    next();
  }

  #stop() {
    clearTimeout(this.#beat);
    [this.#beat, this.#play.textContent] = [0, "Play"];
  }
}
