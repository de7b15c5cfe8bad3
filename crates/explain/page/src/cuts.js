// What the nodes cut. Two parts of one whole meet at a seam, which lies on the partition that cut it.

import { dot, edges, height, norm, subtract, unit } from "./geometry.js";
import { commonAncestor } from "./tree.js";

/** @import { Vector } from "./geometry.js" */
/** @import { Level, Piece } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/**
 * A piece or a seg.
 * @typedef {Pick<Piece, "source" | "whole" | "corners" | "line" | "isFloor"> & { holder: Subtree }} Part
 */

/** @typedef {{ node: Subtree, edge: Vector[], parts: Part[] }} Seam */
/** @typedef {{ source: number, parts: Part[], seams: Seam[] }} Whole A linedef, say. */

export class Cuts {
  #level;
  /** For each linedef that was split, the segs of each side from end to end. */
  #sides;
  #seamsOfSegs;

  /** @param {Level} level */
  constructor(level) {
    const sides = level.splitSides.map((side) => segsOf(level, side));
    this.#level = level;
    this.#sides = Map.groupBy(sides, ([seg]) => seg.source);
    this.#seamsOfSegs = Map.groupBy(sides.flatMap(seamsAlong), ({ node }) => node);
  }

  /**
   * The seams that a node made.
   * @param {Subtree} node
   */
  madeBy(node) {
    const pieces = this.#level.pieces.slice(node.below, node.end);
    const others = pieces.filter(({ source }) => !this.#isLinedef(source));
    return [...(this.#seamsOfSegs.get(node) ?? []), ...seamsAt(this.#level, node, others)];
  }

  /**
   * All that was one thing with a piece or a seg.
   * @param {Piece | Part} part
   * @returns {Whole}
   */
  wholeOf({ source, whole }) {
    const [level, sides] = [this.#level, this.#sides.get(source)];
    if (sides) return { source, parts: sides.flat(), seams: sides.flatMap(seamsAlong) };
    const pieces = level.pieces.filter((piece) => piece.whole === whole);
    const parts = pieces.map((piece) => partOf(level, piece));
    if (this.#isLinedef(source)) return { source, parts, seams: [] };
    const forks = parts.slice(1).map(({ holder }, at) => commonAncestor(parts[at].holder, holder));
    const seams = [...new Set(forks)].flatMap((node) => seamsAt(level, node, pieces));
    return level.sources.kind === "faces"
      ? joinedTo({ source, parts, seams })
      : { source, parts, seams };
  }

  /** @param {number} source */
  #isLinedef(source) {
    const { sources } = this.#level;
    return sources.kind === "linedefs" && source < sources.count;
  }
}

/** @type {(level: Level, piece: Piece) => Part} */
export const partOf = ({ tree }, piece) => ({ ...piece, holder: tree.holders[piece.place] });

/**
 * Each seg lies on the floor of its leaf.
 * @param {Level} level
 * @param {Level["splitSides"][number]} side
 * @returns {Part[]}
 */
function segsOf({ tree, bounds }, [source, segs]) {
  return segs.map(([leaf, ends]) => {
    const holder = tree.leaves[leaf];
    const floor = (holder.start < holder.end ? holder.bounds : bounds).min[2];
    const line = ends.map(([x, y]) => [x, y, floor]);
    return { source, whole: source, corners: line, line, isFloor: false, holder };
  });
}

/**
 * Segs that follow each other were cut by the node at which their ways down the tree part.
 * @param {Part[]} segs
 * @returns {Seam[]}
 */
function seamsAlong(segs) {
  const seams = segs.slice(1).map((seg, at) => ({
    node: commonAncestor(segs[at].holder, seg.holder),
    edge: [seg.corners[0]],
    parts: [segs[at], seg],
  }));
  return seams.filter(({ node }) => node.partition);
}

/**
 * Where those of some pieces that are in front of a node meet those that are behind it.
 * @param {Level} level
 * @param {Subtree} node
 * @param {Piece[]} pieces
 * @returns {Seam[]}
 */
function seamsAt(level, node, pieces) {
  const { partition, children } = node;
  if (!partition) return [];
  const reach = level.slack * norm(partition.normal);
  const isOn = (/** @type {Vector} */ at) => Math.abs(height(partition, at)) < reach;
  const [front, back] = children.map(({ start, end }) =>
    pieces
      .filter(({ place }) => start <= place && place < end)
      .filter(({ corners }) => corners.some(isOn) && !corners.every(isOn))
      .flatMap((piece) => edges(piece.corners).map((edge) => ({ piece, edge })))
      .filter(({ edge }) => edge.every(isOn)),
  );
  const behind = Map.groupBy(back, ({ piece }) => piece.whole);
  return front.flatMap(({ piece, edge }) =>
    (behind.get(piece.whole) ?? [])
      .filter((other) => overlap(edge, other.edge) > level.slack)
      .map((other) => ({ node, edge, parts: [piece, other.piece].map((it) => partOf(level, it)) })),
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

/**
 * Faces that only look alike may be far apart, so this keeps those that seams lead to.
 * @param {Whole} whole
 * @returns {Whole}
 */
function joinedTo({ source, parts, seams }) {
  const joined = new Set([source]);
  const isJoined = (/** @type {Part} */ part) => joined.has(part.source);
  for (let before = 0; before < joined.size;) {
    before = joined.size;
    for (const seam of seams)
      if (seam.parts.some(isJoined)) seam.parts.forEach((part) => joined.add(part.source));
  }
  const own = seams.filter((seam) => isJoined(seam.parts[0]));
  return { source, parts: parts.filter(isJoined), seams: own };
}
