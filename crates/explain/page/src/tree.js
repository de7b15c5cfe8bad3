// The tree, rebuilt from its subtrees in the order: a node, its front, its back.

import { around, enclose, height } from "./geometry.js";

/** @import { Bounds, Plane, Vector } from "./geometry.js" */
/** @import { Piece } from "./level.js" */

/**
 * A node or a leaf. Its own pieces are those from `start` to `below`, and its children's run on
 * from there to `end`.
 * @typedef {object} Subtree
 * @property {number} number Its place among the nodes, or among the leaves.
 * @property {Plane | null} partition
 * @property {Subtree | null} parent
 * @property {Subtree[]} children Front and back, unless it is a leaf.
 * @property {number} depth
 * @property {number} start
 * @property {number} below
 * @property {number} end
 * @property {Bounds} bounds
 */

/** @typedef {{ root: Subtree, nodes: Subtree[], leaves: Subtree[], holders: Subtree[] }} Tree */

/**
 * @param {{ partition: Plane | null, count: number }[]} records
 * @param {Piece[]} pieces
 * @returns {Tree}
 */
export function growTree(records, pieces) {
  /** @type {Subtree[][]} */
  const [nodes, leaves, holders, unfinished] = [[], [], [], []];
  const all = records.map(({ partition, count }) => {
    const [parent, kin] = [unfinished.pop() ?? null, partition ? nodes : leaves];
    /** @type {Subtree} */
    const subtree = {
      number: kin.length,
      partition,
      parent,
      children: [],
      depth: parent ? parent.depth + 1 : 0,
      start: holders.length,
      below: holders.length + count,
      end: holders.length + count,
      bounds: around([]),
    };
    for (const { bounds } of pieces.slice(subtree.start, subtree.below)) {
      enclose(subtree.bounds, bounds.min, bounds.max);
      holders.push(subtree);
    }
    kin.push(subtree);
    parent?.children.push(subtree);
    if (partition) unfinished.push(subtree, subtree);
    return subtree;
  });
  for (const { parent, bounds, end } of all.toReversed()) {
    if (!parent) continue;
    enclose(parent.bounds, bounds.min, bounds.max);
    parent.end = Math.max(parent.end, end);
  }
  return { root: all[0], nodes, leaves, holders };
}

/**
 * A point on a partition counts as in front of it.
 * @param {Tree} tree
 * @param {Vector} point
 */
export function leafAt(tree, point) {
  let at = tree.root;
  while (at.partition) at = at.children[height(at.partition, point) < 0 ? 1 : 0];
  return at;
}

/**
 * The nodes above a subtree, from its parent up.
 * @param {Subtree} subtree
 */
export function ancestors(subtree) {
  const found = [];
  for (let at = subtree.parent; at; at = at.parent) found.push(at);
  return found;
}

/**
 * The deepest subtree that has both of two.
 * @param {Subtree} a
 * @param {Subtree} b
 */
export function commonAncestor(a, b) {
  while (a !== b) {
    if (a.depth > b.depth) a = a.parent ?? a;
    else b = b.parent ?? b;
  }
  return a;
}
