// The level from above, which pans and zooms. The ground canvas holds the level, and the one over
// it whatever the mode draws.

import { byId } from "./dom.js";
import {
  add,
  clamp,
  covers,
  dot,
  grown,
  middle,
  norm,
  rise,
  subtract,
  times,
  touches,
  unit,
} from "./geometry.js";
import { HUES, SHADES, inkOf, mix } from "./palette.js";
import { Pen } from "./pen.js";
import { Slice } from "./slice.js";
import { WOBBLE, steer } from "./steering.js";
import { inLevel, rounded } from "./words.js";

/** @import { Bounds, Vector } from "./geometry.js" */
/** @import { Level, Piece } from "./level.js" */
/** @import { Helm } from "./steering.js" */

/**
 * What is on the plan, and what answers the reader.
 * @typedef {{ ground: string, draw: (pen: Pen) => void } & Pick<Helm, "pick" | "grab">} Showing
 */

/** With more pieces, a pan or a zoom slides the last picture, and paints anew when it pauses. */
const NIMBLE_PIECES = 3000;
const PAUSE_MS = 90;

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
  /** @type {Showing | undefined} */
  #showing;
  #level;
  #stack;
  #shades;
  #inks;

  /**
   * @param {Level} level
   * @param {() => void} sliced
   */
  constructor(level, sliced) {
    this.#level = level;
    this.slice = new Slice(level, () => {
      this.#paintSoon(true);
      sliced();
    });
    this.#stack = level.pieces.filter((piece) => piece.line || piece.isFloor).sort(lowestFirst);
    this.#shades = shadesOf(this.#stack, level.pieces.length);
    const colours = [...new Set(level.pieces.map((piece) => piece.colour))];
    this.#inks = new Map(
      colours.map((colour) => [colour, inkOf(mix(HUES.stone, colour, 0.25), 0.16, 0.6)]),
    );

    steer(this.#element, {
      centre: () => this.#camera.centre,
      pixel: () => this.pixel,
      pan: (by) => this.#move({ ...this.#camera, centre: add(this.#camera.centre, by) }),
      zoom: (factor, fixed) => this.#zoom(factor, fixed),
      fit: () => this.frame(level.bounds),
      aim: (point) => this.#readOut(point),
      pick: (point) => this.#showing?.pick(point),
      grab: (point) => this.#showing?.grab(point),
    });
    new ResizeObserver(() => {
      if (`${this.#size}` !== this.#paintedSize) this.#paintSoon(true);
    }).observe(this.#element);
    this.frame(level.bounds);
  }

  /** The length in the level of one pixel. */
  get pixel() {
    return 1 / this.#camera.scale;
  }

  /** @param {Showing} showing */
  show(showing) {
    this.#showing = showing;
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
   * Closes in on a place, and brings it into plain view.
   * @param {Vector} place
   */
  visit(place) {
    this.frame(grown({ min: place, max: place }, this.#level.size / 8));
    this.reveal(place);
  }

  /**
   * Brings a place onto the plan and into the slice, and cuts away the storeys over it.
   * @param {Vector} place
   */
  reveal(place) {
    const isOff = (/** @type {number} */ side, /** @type {number} */ axis) =>
      Math.abs(place[axis] - this.#camera.centre[axis]) > (side / 2) * this.pixel;
    if (this.#size.some(isOff)) this.#move({ ...this.#camera, centre: place });
    this.slice.admit(place[2]);
    // A level that leaks has its outside too, which only a section sees past.
    const section = this.#level.leak ? place[2] + this.#level.eyeHeight : Infinity;
    this.slice.cutAway(Math.min(storeyOver(this.#level, place), section));
  }

  /**
   * The pieces in the slice that are under a point, or walls beside it, the highest first.
   * @template {Piece} Picked
   * @param {Vector} point
   * @param {Picked[]} [stack]
   */
  piecesAt([x, y], stack = /** @type {Picked[]} */ (this.#stack)) {
    const [[low, high], reach] = [this.slice.shown, WOBBLE * this.pixel];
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

  /** @param {Vector} point */
  #readOut(point) {
    const parts = inLevel(this.#level, point).map(
      (at, axis) => `${"xyz"[axis]} ${rounded(this.#level, at)}`,
    );
    byId("pointer").textContent = parts.toSpliced(this.#level.yIsUp ? 1 : 2, 1).join("  ");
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
    const [[ground, marks], [low, high]] = [this.#canvases, this.slice.shown];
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
    const { ground: showing = "bright", draw } = this.#showing ?? {};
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
 * The height of the lowest floor above a place that hides another, over it or just beside it, as
 * the place may be in a wall.
 * @param {Level} level
 * @param {Vector} place
 */
function storeyOver({ pieces, eyeHeight, slack }, place) {
  const steps = [0, 1].flatMap((axis) => [-1, 1].map((way) => [0, 0, 0].with(axis, way)));
  const bottoms = [place, ...steps.map((step) => add(place, times(step, eyeHeight / 2)))].flatMap(
    (spot) => {
      const floors = pieces.filter(({ isFloor, corners }) => isFloor && covers(corners, spot));
      const lowest = Math.min(...floors.map(({ plane }) => rise(plane, spot)));
      const upper = floors.filter(({ plane }) => rise(plane, spot) > lowest + slack);
      return upper.map(({ bounds }) => bounds.min[2]);
    },
  );
  return Math.min(...bottoms.filter((z) => z > place[2] + eyeHeight / 2));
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
