// Draws on one canvas of the plan. Points are the level's; widths and radii are in pixels.

import { add, clamp, isUpright, middle, times, touches, unit } from "./geometry.js";
import { HUES, css } from "./palette.js";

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
      if (!piece.line) this.fill(piece.corners, ink.floors[shades[piece.place]]);
      else if (piece.bounds.max[2] - piece.bounds.min[2] < stature)
        this.stroke(piece.line, ink.step, wallWidth * 0.6);
      else this.stroke(piece.line, ink.wall, wallWidth);
    }
  }

  /**
   * @param {Vector[]} corners
   * @param {string} colour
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
    this.disc(at, 10, css(hue));
    this.#context.fillStyle = css(HUES.night);
    this.#context.fillText(`${number}`, this.#x(at), this.#y(at) + 4);
  }
}
