// The convex region of space that the nodes above leave to a subtree.

import {
  add,
  clip,
  cross,
  flipped,
  footprint,
  grown,
  middle,
  onto,
  through,
  times,
  unit,
} from "./geometry.js";

/** @import { Plane, Vector } from "./geometry.js" */
/** @import { Level } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** @typedef {{ plane: Plane, winding: Vector[] }[]} Cell Its faces, whose planes face in. */

/** The root's cell is larger than the level by this share of its size. */
const OVERRUN = 0.015;

export class Cells {
  /** @type {Map<Subtree, Cell>} */
  #known = new Map();
  #level;

  /** @param {Level} level */
  constructor(level) {
    this.#level = level;
    const { min, max } = grown(level.bounds, level.size * OVERRUN);
    const axes = [0, 1, 2].map((axis) => [0, 0, 0].with(axis, 1));
    const sides = axes.flatMap((axis) => [through(min, axis), flipped(through(max, axis))]);
    this.#known.set(
      level.tree.root,
      sides.reduce((cell, side) => this.#cut(cell, side), /** @type {Cell} */ ([])),
    );
  }

  /**
   * Those of a subtree's cell, each as often as it has faces.
   * @param {Subtree} subtree
   */
  corners(subtree) {
    return this.#of(subtree).flatMap((face) => face.winding);
  }

  /**
   * A subtree's cell from above.
   * @param {Subtree} subtree
   */
  outline(subtree) {
    return footprint(this.corners(subtree));
  }

  /**
   * The part of a node's partition that is in its cell.
   * @param {Subtree} node
   */
  window(node) {
    return node.partition ? this.#section(this.#of(node), node.partition) : [];
  }

  /** @param {Subtree} subtree */
  #of(subtree) {
    const descent = [];
    let at = subtree;
    for (; at.parent && !this.#known.has(at); at = at.parent) descent.push(at);
    let cell = this.#known.get(at) ?? [];
    for (const child of descent.reverse()) {
      const plane = /** @type {Plane} */ (at.partition);
      cell = this.#cut(cell, child === at.children[0] ? plane : flipped(plane));
      this.#known.set(child, cell);
      at = child;
    }
    return cell;
  }

  /**
   * @param {Cell} cell
   * @param {Plane} plane
   * @returns {Cell}
   */
  #cut(cell, plane) {
    const kept = cell.map((face) => ({ plane: face.plane, winding: clip(face.winding, plane) }));
    kept.push({ plane, winding: this.#section(cell, plane) });
    return kept.filter((face) => face.winding.length > 0);
  }

  /**
   * @param {Cell} cell
   * @param {Plane} plane
   */
  #section(cell, plane) {
    const { bounds, size } = this.#level;
    const [normal, foot] = [unit(plane.normal), onto(plane, middle([bounds.min, bounds.max]))];
    const across = unit(cross(normal, Math.abs(normal[2]) < 0.5 ? [0, 0, 1] : [1, 0, 0]));
    const ways = [across, cross(normal, across)];
    const square = [size, -size].flatMap((reach) =>
      ways.map((way) => add(foot, times(way, reach))),
    );
    return cell.reduce((winding, face) => clip(winding, face.plane), square);
  }
}
