// How the choice looks on the plan, in every tab.

import { rimOf } from "./eye.js";
import { HUES, css } from "./palette.js";

/** @import { Seam } from "./cuts.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Eye } from "./level.js" */
/** @import { Pen } from "./pen.js" */

/** In pixels: the radius of the wedge in an eye's cone. */
export const CONE_REACH = 84;

/**
 * A node's partition and what it cut, or a leaf's cell.
 * @param {Pen} pen
 * @param {Desk} desk
 */
export function markSubtree(pen, { chosen, cells, seams }) {
  if (!chosen.partition) return pen.region(cells.outline(chosen), HUES.white, 0.12, 1.5);
  pen.partition(cells.window(chosen), chosen.partition);
  markSeams(pen, seams);
}

/**
 * Every part of the chosen whole, the chosen place, and the chosen view.
 * @param {Pen} pen
 * @param {Desk} desk
 */
export function markPlace(pen, { choice: { whole, place, eye: view }, eye, level }) {
  for (const { line, corners } of whole?.parts ?? []) {
    if (line) pen.stroke(line, css(HUES.white), 4);
    else pen.region(corners, HUES.white, 0, 1);
  }
  const seamsOfWalls = whole?.seams.filter(({ parts }) => parts[0].line);
  markSeams(pen, seamsOfWalls ?? []);
  if (view?.yaw !== undefined) markCone(pen, eye, level.size);
  if (place) pen.target(place);
}

/**
 * @param {Pen} pen
 * @param {Eye} eye
 * @param {number} range The size of the level.
 */
export function markCone(pen, eye, range) {
  const [left, right] = rimOf(eye, 4 * range, 1);
  pen.stroke([left, eye.position, right], css(HUES.white, 0.35), 1);
  const wedge = [eye.position, ...rimOf(eye, CONE_REACH * pen.pixel, 24)];
  // The dark under it keeps it clear of a bright heat map.
  pen.region(wedge, HUES.night, 0.25, 3.5);
  pen.region(wedge, HUES.white, 0.14, 1.3);
}

/**
 * @param {Pen} pen
 * @param {Seam[]} seams
 */
function markSeams(pen, seams) {
  for (const { parts, edge } of seams) if (parts[0].isFloor) pen.stroke(edge, css(HUES.cut), 2);
  for (const { parts, edge } of seams) if (parts[0].line) pen.disc(edge[0], 3.5, css(HUES.cut));
}
