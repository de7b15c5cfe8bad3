// The level from above, which pans and zooms. The ground canvas holds the level, and the one over
// it whatever the mode draws.

import { byId } from "./dom.js";
import {
  clamp,
  covers,
  dot,
  grown,
  middle,
  norm,
  subtract,
  times,
  touches,
  unit,
} from "./geometry.js";
import { HUES, SHADES, inkOf, mix } from "./palette.js";
import { Pen } from "./pen.js";
import { Slice } from "./slice.js";
import { inLevel, rounded } from "./words.js";

/** @import { Look } from "./desk.js" */
/** @import { Bounds, Vector } from "./geometry.js" */
/** @import { Level, Piece } from "./level.js" */

/** With more pieces, a pan or a zoom slides the last picture, and paints anew when it pauses. */
const NIMBLE_PIECES = 3000;
const PAUSE_MS = 90;

/** A press that moves no more pixels than this is a click. It picks a wall from as far. */
const WOBBLE = 4;

const SUN = unit([-1, 1, 1.4]);

/** @type {(a: Piece, b: Piece) => number} */
export const lowestFirst = (a, b) => a.bounds.max[2] - b.bounds.max[2] || +b.isFloor - +a.isFloor;

export class Plan {
  #element = byId("plan");
  #canvases = ["ground", "marks"].map((id) => /** @type {HTMLCanvasElement} */ (byId(id)));
  #camera = { centre: [0, 0, 0], scale: 1 };
  /** The camera that the canvases were painted for. */
  #painted = this.#camera;
  #paintedSize = "";
  #isGroundStale = true;
  #isDue = false;
  #pause = 0;
  /** @type {Look} */
  #look = {};
  #level;
  #slice;
  #stack;
  #shades;
  #inks;

  /** @param {Level} level */
  constructor(level) {
    this.#level = level;
    this.#slice = new Slice(level, () => this.#paintSoon(true));
    this.#stack = level.pieces.filter((piece) => piece.line || piece.isFloor).sort(lowestFirst);
    this.#shades = shadesOf(this.#stack, level.pieces.length);
    const colours = [...new Set(level.pieces.map((piece) => piece.colour))];
    this.#inks = new Map(
      colours.map((colour) => [colour, inkOf(mix(HUES.stone, colour, 0.25), 0.16, 0.6)]),
    );

    this.#element.onpointerdown = (event) => this.#press(event);
    this.#element.addEventListener("pointermove", (event) => this.#readOut(this.#under(event)));
    this.#element.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(2 ** clamp(-event.deltaY / 300, -1, 1), this.#under(event));
    };
    byId("zoom-in").onclick = () => this.#zoom(2, this.#camera.centre);
    byId("zoom-out").onclick = () => this.#zoom(0.5, this.#camera.centre);
    byId("fit").onclick = () => this.frame(level.bounds);
    new ResizeObserver(() => {
      if (`${this.#size}` !== this.#paintedSize) this.#paintSoon(true);
    }).observe(this.#element);
    this.frame(level.bounds);
  }

  /** The length in the level of one pixel. */
  get pixel() {
    return 1 / this.#camera.scale;
  }

  /** @param {Look} look */
  show(look) {
    this.#look = look;
    this.#paintSoon(false);
  }

  /**
   * Fills the plan with a box.
   * @param {Bounds} bounds
   */
  frame(bounds) {
    const { min, max } = grown(bounds, this.#level.size / 40);
    const [width, depth] = this.#size.map((side) => Math.max(side, 1));
    const scale = Math.min(width / (max[0] - min[0]), depth / (max[1] - min[1]));
    this.#camera = { centre: middle([min, max]), scale };
    this.#paintSoon(true);
  }

  /**
   * Closes in on a point.
   * @param {Vector} point
   */
  visit(point) {
    this.#slice.admit(point[2]);
    this.frame(grown({ min: point, max: point }, this.#level.size / 8));
  }

  /**
   * The pieces in the slice that are under a point, or walls beside it, the highest first.
   * @template {Piece} Picked
   * @param {Vector} point
   * @param {Picked[]} [stack]
   */
  piecesAt([x, y], stack = /** @type {Picked[]} */ (this.#stack)) {
    const [[low, high], reach] = [this.#slice.heights, WOBBLE * this.pixel];
    const shaft = { min: [x - reach, y - reach, low], max: [x + reach, y + reach, high] };
    const isHit = (/** @type {Piece} */ { line, corners, plane }) =>
      line
        ? Math.abs(dot(subtract([x, y, line[0][2]], line[0]), unit(plane.normal))) < reach
        : covers(corners, [x, y]);
    return stack.filter((piece) => touches(piece.bounds, shaft) && isHit(piece)).reverse();
  }

  get #size() {
    return [this.#element.clientWidth, this.#element.clientHeight];
  }

  /** @param {MouseEvent} event */
  #under({ clientX, clientY }) {
    const { x, y, width, height } = this.#element.getBoundingClientRect();
    const away = [x + width / 2 - clientX, clientY - y - height / 2, 0];
    return subtract(this.#camera.centre, times(away, this.pixel));
  }

  /** @param {Vector} point */
  #readOut(point) {
    const parts = inLevel(this.#level, point).map(
      (at, axis) => `${"xyz"[axis]} ${rounded(this.#level, at)}`,
    );
    byId("pointer").textContent = parts.toSpliced(this.#level.yIsUp ? 1 : 2, 1).join("  ");
  }

  /** @param {PointerEvent} first */
  #press(first) {
    if (first.button !== 0 || !first.isPrimary) return;
    const [element, start] = [this.#element, this.#under(first)];
    const drag = this.#look.grab?.(start);
    let hasMoved = false;
    element.setPointerCapture(first.pointerId);
    element.onpointermove = (event) => {
      hasMoved ||=
        Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > WOBBLE;
      if (!hasMoved || !event.isPrimary) return;
      const [at, { centre, scale }] = [this.#under(event), this.#camera];
      if (drag) drag(at);
      else this.#move({ centre: subtract(centre, subtract(at, start)), scale });
    };
    element.onpointerup = element.onpointercancel = ({ type }) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      if (type === "pointerup" && !hasMoved && !drag) this.#look.pick?.(start);
    };
  }

  /**
   * @param {number} factor
   * @param {Vector} fixed The point that stays where it is.
   */
  #zoom(factor, fixed) {
    const [{ centre, scale: before }, { size }] = [this.#camera, this.#level];
    const scale = clamp(before * factor, 50 / size, 5e6 / size);
    this.#move({ centre: subtract(fixed, times(subtract(fixed, centre), before / scale)), scale });
  }

  /** @param {{ centre: Vector, scale: number }} camera */
  #move(camera) {
    [this.#camera, this.#isGroundStale] = [camera, true];
    this.#element.ariaBusy = "true";
    if (this.#stack.length <= NIMBLE_PIECES) return this.#paintSoon(false);
    const [x, y] = times(subtract(this.#painted.centre, camera.centre), camera.scale);
    const slide = `translate(${x}px, ${-y}px) scale(${camera.scale / this.#painted.scale})`;
    this.#canvases.forEach((canvas) => (canvas.style.transform = slide));
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#paintSoon(false), PAUSE_MS);
  }

  /** @param {boolean} groundToo */
  #paintSoon(groundToo) {
    this.#isGroundStale ||= groundToo;
    this.#element.ariaBusy = "true";
    if (!this.#isDue) requestAnimationFrame(() => this.#paint());
    this.#isDue = true;
  }

  #paint() {
    const [[ground, marks], [low, high]] = [this.#canvases, this.#slice.heights];
    const {
      centre: [x, y],
      scale,
    } = this.#camera;
    const [across, down] = this.#size.map((side) => side / scale / 2);
    const { size, eyeHeight } = this.#level;
    const sheet = {
      size: this.#size,
      bounds: { min: [x - across, y - down, low], max: [x + across, y + down, high] },
      scale,
      stature: eyeHeight,
      wallWidth: clamp((size * scale) / Math.sqrt(this.#stack.length) / 14, 0.7, 3),
      stack: this.#stack,
      shades: this.#shades,
    };
    const { ground: showing = "bright", draw } = this.#look;
    if (showing !== "covered" && this.#isGroundStale) {
      new Pen(ground, sheet).pieces((piece) => this.#inks.get(piece.colour));
      this.#isGroundStale = false;
    }
    const pen = new Pen(marks, sheet);
    draw?.(pen);
    ground.className = showing;
    this.#canvases.forEach((canvas) => (canvas.style.transform = ""));
    [this.#painted, this.#paintedSize, this.#isDue] = [this.#camera, `${sheet.size}`, false];
    this.#element.ariaBusy = "false";
  }
}

/**
 * Floors are lighter the more others they are above, and the more they face the sun.
 * @param {Piece[]} stack
 * @param {number} count
 */
function shadesOf(stack, count) {
  const [floors, shades] = [stack.filter((piece) => piece.isFloor), new Uint8Array(count)];
  let lower = 0;
  floors.forEach(({ place, bounds, plane: { normal } }, rank) => {
    if (bounds.max[2] > floors[lower].bounds.max[2]) lower = rank;
    const slope = (dot(normal, SUN) * Math.sign(normal[2])) / norm(normal) - SUN[2];
    shades[place] = clamp(0.2 + (0.7 * lower) / floors.length + 0.6 * slope, 0, 1) * (SHADES - 1);
  });
  return shades;
}
