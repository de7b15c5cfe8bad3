// What a node cut: the parts of one whole that meet along its partition.

import { dot, edges, height, norm, subtract, unit } from "./geometry.js";

/** @import { Vector } from "./geometry.js" */
/** @import { Level, Piece } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** @typedef {{ piece: Piece, edge: Vector[] }} Seam */

/**
 * The seams, as the pieces in front have them.
 * @param {Level} level
 * @param {Subtree} node
 * @returns {Seam[]}
 */
export function cutsOf({ pieces, slack }, { partition, children }) {
  if (!partition) return [];
  const reach = slack * norm(partition.normal);
  const isOn = (/** @type {Vector} */ at) => Math.abs(height(partition, at)) < reach;
  const [front, back] = children.map(({ start, end }) =>
    pieces
      .slice(start, end)
      .filter(({ corners }) => corners.some(isOn) && !corners.every(isOn))
      .flatMap((piece) => edges(piece.corners).map((edge) => ({ piece, edge })))
      .filter(({ edge }) => edge.every(isOn)),
  );
  const behind = Map.groupBy(back, ({ piece }) => piece.whole);
  return front.filter(({ piece, edge }) =>
    behind.get(piece.whole)?.some((other) => overlap(edge, other.edge) > slack),
  );
}

/**
 * How far two edges run side by side.
 * @param {Vector[]} edge
 * @param {Vector[]} other
 */
function overlap([from, to], other) {
  const run = subtract(to, from);
  const ends = other.map((end) => dot(subtract(end, from), unit(run)));
  return Math.min(norm(run), Math.max(...ends)) - Math.max(0, Math.min(...ends));
}
