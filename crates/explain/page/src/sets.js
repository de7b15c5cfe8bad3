// What may be seen from where: by the level's visible sets or, if it has none, by samples.

import { clearance } from "./choice.js";
import { add, around, clip, flipped, height, norm, subtract } from "./geometry.js";

/** @import { Level, Piece, Row } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** @typedef {Piece & { leaf: Subtree, row: Row }} Patch Floor from which one row is seen. */

/** In the units of a level with visible sets. A thinner leaf is a flaw of rounding. */
const THINNEST_LEAF = 0.05;

/**
 * A leaf need not have one.
 * @param {Level} level
 * @param {Subtree} leaf
 */
export function rowOf({ sets }, leaf) {
  const row = sets?.rowOfLeaf[leaf.number] ?? null;
  return row === null ? undefined : sets?.rows[row];
}

/**
 * The places of the pieces that a row has.
 * @param {Level} level
 * @param {Row} row
 */
export function placesIn({ sets }, { runs }) {
  const members = [];
  for (let run = 0, next = 0; run < runs.length; run += 2) {
    next += runs[run];
    for (const end = next + runs[run + 1]; next < end; next++) members.push(next);
  }
  return new Set(sets ? members.flatMap((cell) => sets.cells[cell]) : members);
}

/**
 * Every floor that has a row, divided among the leaves over it.
 * @param {Level} level
 * @returns {Patch[]}
 */
export function patchesOf(level) {
  const { pieces, samples } = level;
  const sampled = (/** @type {Piece} */ { place }) =>
    samples?.rows[samples.rowOfPiece[place] ?? -1];
  return pieces
    .filter((piece) => piece.isFloor)
    .flatMap((floor) =>
      underLeaves(level, floor).flatMap(({ leaf, corners }) => {
        const row = sampled(floor) ?? rowOf(level, leaf);
        return row ? { ...floor, corners, bounds: around(corners), leaf, row } : [];
      }),
    );
}

/**
 * @param {Level} level
 * @param {Piece} floor
 */
function underLeaves(level, floor) {
  // Clear of its own plane, so that it goes to the open side.
  const lift = clearance(level, floor);
  const lifted = floor.corners.map((at) => add(at, lift));
  const pending = [{ subtree: level.tree.holders[floor.place], corners: lifted }];
  const narrowest = Math.max(level.slack, level.sets ? THINNEST_LEAF : 0);
  const parts = [];
  for (const { subtree, corners } of pending) {
    const { partition, children } = subtree;
    if (!partition) {
      parts.push({ leaf: subtree, corners: corners.map((at) => subtract(at, lift)) });
      continue;
    }
    // Rounding puts a sliver across many a partition, and nobody stands on that.
    const sliver = narrowest * norm(partition.normal);
    [partition, flipped(partition)].forEach((plane, side) => {
      if (corners.some((at) => height(plane, at) > sliver))
        pending.push({ subtree: children[side], corners: clip(corners, plane) });
    });
  }
  return parts;
}
