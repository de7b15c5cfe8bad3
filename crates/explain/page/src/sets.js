// What may be seen from where: by the level's visible sets or, if it has none, by samples.

import { add, around, clip, flipped, height, times, unit } from "./geometry.js";

/** @import { Level, Piece, Row } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** @typedef {Piece & { subtree: Subtree, row: Row }} Patch Floor from which one row is seen. */

/**
 * A leaf in solid has none.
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
 * Every floor, divided wherever what is seen from it changes.
 * @param {Level} level
 * @returns {Patch[]}
 */
export function patchesOf(level) {
  const { pieces, samples, tree } = level;
  const floors = pieces.filter((piece) => piece.isFloor);
  if (!samples) return floors.flatMap((floor) => underLeaves(level, floor));
  return floors.flatMap((floor) => {
    const row = samples.rowOfPiece[floor.place];
    return row === null
      ? []
      : { ...floor, subtree: tree.holders[floor.place], row: samples.rows[row] };
  });
}

/**
 * @param {Level} level
 * @param {Piece} floor
 */
function underLeaves(level, floor) {
  // Clear of its own plane, so that it goes to the open side.
  const lift = times(unit(floor.plane.normal), 10 * level.slack);
  const pending = [{ subtree: level.tree.root, corners: floor.corners.map((at) => add(at, lift)) }];
  const patches = [];
  for (const { subtree, corners } of pending) {
    const { partition, children } = subtree;
    if (partition) {
      [partition, flipped(partition)].forEach((plane, side) => {
        if (corners.some((at) => height(plane, at) > 0))
          pending.push({ subtree: children[side], corners: clip(corners, plane) });
      });
    } else {
      const row = rowOf(level, subtree);
      const bounds = around(corners.map((at) => add(at, times(lift, -1))));
      if (row) patches.push({ ...floor, corners, bounds, subtree, row });
    }
  }
  return patches;
}
