// Draws on one canvas of the plan. Points are the level's; widths and radii are in pixels.

import { add, clamp, distanceOnPlan, isUpright, middle, times, touches, unit } from "./geometry.js";
import { HUES, css } from "./palette.js";

/** @import { Decal } from "./decal.js" */
/** @import { Bounds, Plane, Vector } from "./geometry.js" */
/** @import { Piece } from "./level.js" */
/** @import { Ink, Rgb } from "./palette.js" */

/**
 * How the level is being looked at.
 * @typedef {object} Sheet
 * @property {number[]} size In pixels.
 * @property {Bounds} bounds What is on the canvas and in the height slice.
 * @property {number} scale Pixels to the unit.
 * @property {number} stature A wall lower than this is a step.
 * @property {number} wallWidth
 * @property {Piece[]} stack What shows from above, the lowest first.
 * @property {Uint8Array} shades For each piece.
 */

/** In pixels. A pin's head is north of its place, so as not to hide that. */
const [BADGE_RADIUS, PIN_LENGTH] = [10, 24];

/** @type {(place: Vector, pixel: number) => Vector} */
const headOfPin = (place, pixel) => add(place, [0, PIN_LENGTH * pixel, 0]);

/** @type {(place: Vector, point: Vector, pixel: number) => boolean} */
export const isOnPin = (place, point, pixel) =>
  [place, headOfPin(place, pixel)].some((end) => distanceOnPlan(end, point) < BADGE_RADIUS * pixel);

export class Pen {
  #context;
  #sheet;

  /**
   * Clears the canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {Sheet} sheet
   */
  constructor(canvas, sheet) {
    [canvas.width, canvas.height] = sheet.size.map((side) => Math.round(side * devicePixelRatio));
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { lineJoin: "round", textAlign: "center", font: "600 11px sans-serif" });
    this.#context = context;
    this.#sheet = sheet;
  }

  /** The length in the level of one pixel. */
  get pixel() {
    return 1 / this.#sheet.scale;
  }

  /** @param {Vector} at */
  #x(at) {
    return (at[0] - this.#sheet.bounds.min[0]) * this.#sheet.scale;
  }

  /** @param {Vector} at */
  #y(at) {
    return (this.#sheet.bounds.max[1] - at[1]) * this.#sheet.scale;
  }

  /** @param {Vector[]} points */
  #trace(points) {
    this.#context.beginPath();
    for (const point of points) this.#context.lineTo(this.#x(point), this.#y(point));
  }

  /**
   * Paints the pieces that are given an ink, the lowest first.
   * @template {Piece} Painted
   * @param {(piece: Painted) => Ink | undefined} inkFor
   * @param {Painted[]} [stack]
   */
  pieces(inkFor, stack = /** @type {Painted[]} */ (this.#sheet.stack)) {
    const { bounds, stature, wallWidth, shades } = this.#sheet;
    for (const piece of stack) {
      const ink = inkFor(piece);
      if (!ink || !touches(piece.bounds, bounds)) continue;
      if (ink.picture) this.fill(piece.corners, this.#placed(ink.picture));
      else if (!piece.line) this.fill(piece.corners, ink.floors[shades[piece.place]]);
      else if (piece.bounds.max[2] - piece.bounds.min[2] < stature)
        this.stroke(piece.line, ink.step, wallWidth * 0.6);
      else this.stroke(piece.line, ink.wall, wallWidth);
    }
  }

  /** @param {Decal} picture */
  #placed({ pattern, origin, across, down }) {
    const [[a, b], [c, d]] = [across, down].map((step) => times(step, this.#sheet.scale));
    pattern.setTransform({ a, b: -b, c, d: -d, e: this.#x(origin), f: this.#y(origin) });
    return pattern;
  }

  /**
   * @param {Vector[]} corners
   * @param {string | CanvasPattern} colour
   */
  fill(corners, colour) {
    this.#trace(corners);
    this.#context.fillStyle = colour;
    this.#context.fill();
  }

  /**
   * @param {Vector[]} points
   * @param {string} colour
   * @param {number} width
   */
  stroke(points, colour, width) {
    this.#trace(points);
    this.#context.strokeStyle = colour;
    this.#context.lineWidth = width;
    this.#context.stroke();
  }

  /**
   * A region, with a wash inside it.
   * @param {Vector[]} corners
   * @param {Rgb} hue
   * @param {number} wash
   * @param {number} width
   */
  region(corners, hue, wash, width) {
    this.fill(corners, css(hue, wash));
    this.stroke([...corners, ...corners.slice(0, 2)], css(hue, clamp(width / 2, 0, 1)), width);
  }

  /**
   * The part of a plane that a node uses and, if it stands upright, an arrow to its front.
   * @param {Vector[]} winding
   * @param {Plane} plane
   */
  partition(winding, plane) {
    this.region(winding, HUES.partition, 0.1, 2);
    if (winding.length === 0 || !isUpright(plane)) return;
    const [at, way] = [middle(winding), times(unit(plane.normal), 7 * this.pixel)];
    const barbs = [[-way[1], way[0], 0], times(way, 1.7), [way[1], -way[0], 0]];
    this.fill(
      barbs.map((barb) => add(at, barb)),
      css(HUES.partition),
    );
  }

  /**
   * @param {Vector} at
   * @param {number} radius
   * @param {string} colour
   * @param {string} rim
   */
  disc(at, radius, colour, rim = css(HUES.night)) {
    const context = this.#context;
    context.beginPath();
    context.arc(this.#x(at), this.#y(at), radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: colour, strokeStyle: rim, lineWidth: 1.5 });
    context.fill();
    context.stroke();
  }

  /**
   * A number on a disc.
   * @param {Vector} at
   * @param {number} number
   * @param {Rgb} hue
   */
  badge(at, number, hue) {
    this.disc(at, BADGE_RADIUS, css(hue));
    this.#context.fillStyle = css(HUES.night);
    this.#context.fillText(`${number}`, this.#x(at), this.#y(at) + 4);
  }

  /**
   * A badge that points at a place.
   * @param {Vector} place
   * @param {number} number
   * @param {Rgb} hue
   */
  pin(place, number, hue) {
    const head = headOfPin(place, this.pixel);
    this.stroke([place, head], css(HUES.night), 4);
    this.stroke([place, head], css(hue), 2);
    this.badge(head, number, hue);
  }

  /**
   * A ring round a place, which shows on any colour.
   * @param {Vector} place
   */
  target(place) {
    this.disc(place, 8.5, "transparent");
    this.disc(place, 7, "transparent", css(HUES.white));
  }
}
