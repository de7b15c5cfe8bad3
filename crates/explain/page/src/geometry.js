// Points, planes, boxes and convex windings. X is east, Y north and Z up.

/** @typedef {number[]} Vector */
/** @typedef {{ normal: Vector, offset: number }} Plane The normal may have any length. */
/** @typedef {{ min: Vector, max: Vector }} Bounds */

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vector, factor: number) => Vector} */
export const times = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
  a[1] * b[2] - b[1] * a[2],
  a[2] * b[0] - b[2] * a[0],
  a[0] * b[1] - b[0] * a[1],
];

/** @type {(a: Vector) => number} */
export const norm = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => norm(subtract(a, b));

/** @type {(a: Vector, b: Vector) => number} */
export const distanceOnPlan = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(a: Vector) => Vector} */
export const unit = (a) => times(a, 1 / norm(a));

/** @type {(corners: Vector[]) => Vector} */
export const middle = (corners) => times(corners.reduce(add), 1 / corners.length);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * The first of the things that have the least of a measure.
 * @template Thing
 * @param {Thing[]} things
 * @param {(thing: Thing) => number} measure
 */
export function least(things, measure) {
  return things.length ? things.reduce((a, b) => (measure(b) < measure(a) ? b : a)) : undefined;
}

/** @type {(point: Vector, normal: Vector) => Plane} */
export const through = (point, normal) => ({ normal, offset: dot(normal, point) });

/** @type {(plane: Plane) => Plane} */
export const flipped = ({ normal, offset }) => ({ normal: times(normal, -1), offset: -offset });

/**
 * How far in front a point is, times the length of the normal.
 * @type {(plane: Plane, point: Vector) => number}
 */
export const height = (plane, point) => dot(plane.normal, point) - plane.offset;

/**
 * How far it is straight up from a point to a plane.
 * @type {(plane: Plane, point: Vector) => number}
 */
export const rise = (plane, point) => -height(plane, point) / plane.normal[2];

/**
 * The nearest point of a plane.
 * @type {(plane: Plane, point: Vector) => Vector}
 */
export const onto = (plane, point) =>
  subtract(point, times(plane.normal, height(plane, point) / dot(plane.normal, plane.normal)));

/**
 * Whether a plane is seen from above as a line.
 * @type {(plane: Plane) => boolean}
 */
export const isUpright = ({ normal }) => Math.abs(normal[2]) < 0.005 * norm(normal);

/**
 * Each corner of a winding with the one after it.
 * @type {(winding: Vector[]) => Vector[][]}
 */
export const edges = (winding) => winding.map((at, i) => [at, winding[(i + 1) % winding.length]]);

/**
 * The part of a winding that is not behind a plane.
 * @param {Vector[]} winding
 * @param {Plane} plane
 */
export function clip(winding, plane) {
  if (winding.every((corner) => height(plane, corner) >= 0)) return winding;
  const kept = [];
  for (const [from, to] of edges(winding)) {
    const [start, end] = [height(plane, from), height(plane, to)];
    if (start >= 0) kept.push(from);
    if (start * end < 0) kept.push(add(from, times(subtract(to, from), start / (start - end))));
  }
  return kept;
}

/**
 * The smallest box that holds some points.
 * @param {Vector[]} points
 */
export function around(points) {
  const bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (const point of points) enclose(bounds, point, point);
  return bounds;
}

/**
 * Grows a box to hold another.
 * @param {Bounds} bounds
 * @param {Vector} min
 * @param {Vector} max
 */
export function enclose(bounds, min, max) {
  for (let axis = 0; axis < 3; axis++) {
    bounds.min[axis] = Math.min(bounds.min[axis], min[axis]);
    bounds.max[axis] = Math.max(bounds.max[axis], max[axis]);
  }
}

/** @type {(bounds: Bounds, margin: number) => Bounds} */
export const grown = ({ min, max }, margin) => ({
  min: min.map((at) => at - margin),
  max: max.map((at) => at + margin),
});

/** @type {(a: Bounds, b: Bounds) => boolean} */
export const touches = (a, b) => a.min.every((at, i) => at <= b.max[i] && b.min[i] <= a.max[i]);

/**
 * Twice the area of a triangle from above; positive if it runs anticlockwise.
 * @type {(a: Vector, b: Vector, c: Vector) => number}
 */
const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/**
 * Whether a point is above or below a winding.
 * @param {Vector[]} winding
 * @param {Vector} point
 */
export function covers(winding, point) {
  const turns = edges(winding).map(([from, to]) => turn(from, to, point));
  return turns.some((way) => way > 0) !== turns.some((way) => way < 0);
}

/**
 * The convex outline of some points from above, by Andrew's monotone chain.
 * @param {Vector[]} points
 */
export function footprint(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((run) => {
    /** @type {Vector[]} */
    const chain = [];
    for (const point of run) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], point) <= 0)
        chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}
