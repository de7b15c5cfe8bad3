// The eye's view cone. It is worked out as in `src/compass.rs`, so that it rounds the same way.

import { add, cross, dot, height, subtract, through, times } from "./geometry.js";

/** @import { Bounds, Plane, Vector } from "./geometry.js" */
/** @import { Eye } from "./level.js" */

/** @typedef {{ sides: Plane[], edges: Vector[] }} Cone With no side, it is a view all round. */

/** The height of the window, over its width. */
export const WINDOW_SHAPE = 9 / 16;

export const DEGREE = Math.PI / 180;

/**
 * The middle of the window, and the ways from there to its right edge and its top.
 * @param {Eye} eye
 */
export function axesOf({ yaw, pitch, width }) {
  const [east, north] = [Math.cos(yaw * DEGREE), Math.sin(yaw * DEGREE)];
  const [level, rise] = [Math.cos(pitch * DEGREE), Math.sin(pitch * DEGREE)];
  const ahead = [east * level, north * level, rise];
  const right = times([north, -east, 0], Math.tan((width * DEGREE) / 2));
  return { ahead, right, up: times(cross(right, ahead), WINDOW_SHAPE) };
}

/**
 * @param {Eye} eye
 * @returns {Cone}
 */
export function coneOf(eye) {
  const { ahead, right, up } = axesOf(eye);
  const corners = [add(right, up), subtract(right, up)];
  const rays = [...corners, ...corners.map((at) => times(at, -1))].map((at) => add(ahead, at));
  const sides = rays.map((ray, at) => {
    const normal = cross(ray, rays[(at + 1) % 4]);
    const inwards = Math.sign(dot(normal, subtract(rays[(at + 2) % 4], ray)));
    return through(eye.position, times(normal, inwards));
  });
  return { sides, edges: rays };
}

/**
 * Whether a box is wholly outside one side of the cone.
 * @param {Cone} cone
 * @param {Bounds} bounds
 */
export function misses({ sides }, { min, max }) {
  return sides.some(
    (side) =>
      height(
        side,
        side.normal.map((way, axis) => (way < 0 ? min : max)[axis]),
      ) < 0,
  );
}

/**
 * Whether no ray of the cone reaches a plane. Every edge must be asked.
 * @param {Cone} cone
 * @param {Plane} plane
 * @param {number} elevation The eye's height above it.
 */
export function looksAway({ edges }, { normal }, elevation) {
  const leaves = (/** @type {Vector} */ edge) => dot(edge, normal) * Math.sign(elevation) >= 0;
  return elevation !== 0 && edges.length > 0 && edges.every(leaves);
}

/**
 * Points on the edge of the cone from above, from left to right.
 * @param {Eye} eye
 * @param {number} reach
 * @param {number} steps
 */
export function rimOf({ position, yaw, width }, reach, steps) {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = (yaw + width * (0.5 - step / steps)) * DEGREE;
    return add(position, times([Math.cos(angle), Math.sin(angle), 0], reach));
  });
}
