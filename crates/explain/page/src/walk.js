// The library's back-to-front walk, which also notes why it skips what it skips.

import { coneOf, looksAway, misses } from "./eye.js";
import { height } from "./geometry.js";
import { placesIn, rowOf } from "./sets.js";
import { leafAt } from "./tree.js";

/** @import { Vector } from "./geometry.js" */
/** @import { Eye, Level, Piece } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** @typedef {{ facing: boolean, cone: boolean, set: boolean }} Culling */
/** @typedef {"drawn" | keyof Culling} Fate */
/** @typedef {"entered" | "empty" | "outside" | "away" | "hidden"} Verdict */

/**
 * @typedef {object} Walk
 * @property {Piece[]} order
 * @property {Fate[]} fates For each piece.
 * @property {Map<Subtree, Verdict>} verdicts For each subtree that the walk came to.
 */

/**
 * @param {Level} level
 * @param {Eye} eye
 * @param {Culling} culling
 * @returns {Walk}
 */
export function walk(level, eye, culling) {
  const cone = culling.cone ? coneOf(eye) : { sides: [], edges: [] };
  const inSight = culling.set ? sightFrom(level, eye.position) : undefined;
  /** @type {Walk} */
  const { order, fates, verdicts } = {
    order: [],
    fates: level.pieces.map(() => "cone"),
    verdicts: new Map(),
  };

  /** @type {(subtree: Subtree) => Verdict} */
  const judge = (subtree) => {
    if (subtree.start === subtree.end) return "empty";
    if (misses(cone, subtree.bounds)) return "outside";
    return inSight?.subtrees.has(subtree) === false ? "hidden" : "entered";
  };
  /** @type {(piece: Piece) => Fate} */
  const fateOf = ({ twoSided, plane, place }) => {
    if (culling.facing && !twoSided && height(plane, eye.position) <= 0) return "facing";
    return inSight?.places.has(place) === false ? "set" : "drawn";
  };

  // The last in is the first out.
  const pending = [{ subtree: level.tree.root, isDue: false }];
  for (let task; (task = pending.pop());) {
    const { subtree, isDue } = task;
    if (isDue) {
      for (const piece of level.pieces.slice(subtree.start, subtree.below)) {
        fates[piece.place] = fateOf(piece);
        if (fates[piece.place] === "drawn") order.push(piece);
      }
      continue;
    }
    const verdict = judge(subtree);
    verdicts.set(subtree, verdict);
    if (verdict === "hidden") fates.fill("set", subtree.start, subtree.end);
    if (verdict !== "entered") continue;

    const own = { subtree, isDue: true };
    if (!subtree.partition) {
      pending.push(own);
      continue;
    }
    const elevation = height(subtree.partition, eye.position);
    const [near, far] = elevation < 0 ? subtree.children.toReversed() : subtree.children;
    pending.push({ subtree: near, isDue: false });
    if (looksAway(cone, subtree.partition, elevation)) verdicts.set(far, "away");
    else pending.push(own, { subtree: far, isDue: false });
  }
  return { order, fates, verdicts };
}

/**
 * The pieces in a point's visible set, and the subtrees that have any.
 * @param {Level} level
 * @param {Vector} point
 */
function sightFrom(level, point) {
  const row = rowOf(level, leafAt(level.tree, point));
  if (!row) return undefined;
  const [places, subtrees] = [placesIn(level, row), new Set()];
  for (const place of places) {
    /** @type {Subtree | null} */
    let at = level.tree.holders[place];
    for (; at && !subtrees.has(at); at = at.parent) subtrees.add(at);
  }
  return { places, subtrees };
}
