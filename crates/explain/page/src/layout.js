// Lays out the unfolded part of a tree, after Reingold and Tilford, "Tidier drawings of trees"
// (1981): two subtrees are pushed together until their outlines are one column apart.

/** @import { Subtree } from "./tree.js" */

/** @typedef {{ left: number[], right: number[] }} Contour At each depth, from the top's column. */

/**
 * The column of each subtree that shows, parents first. The root's is zero.
 * @param {Subtree} root
 * @param {(subtree: Subtree) => boolean} isOpen
 */
export function layOut(root, isOpen) {
  const shown = [root];
  for (const subtree of shown) if (isOpen(subtree)) shown.push(...subtree.children);

  /** @type {Map<Subtree, Contour>} */
  const contours = new Map();
  // A folded node's triangle takes up the row below it.
  const contourOf = (/** @type {Subtree} */ tip) =>
    contours.get(tip) ??
    (tip.partition ? { left: [0, 0], right: [0, 0] } : { left: [0], right: [0] });
  const forks = shown
    .filter(isOpen)
    .reverse()
    .map((node) => {
      const [front, back] = node.children.map(contourOf);
      const overlaps = front.right.slice(0, back.left.length).map((at, row) => at - back.left[row]);
      const spread = (overlaps.reduce((a, b) => Math.max(a, b)) + 1) / 2;
      contours.set(node, {
        left: joined(front.left, back.left, -spread),
        right: joined(back.right, front.right, spread),
      });
      node.children.forEach((child) => contours.delete(child));
      return { node, spread };
    });

  const columns = new Map([[root, 0]]);
  for (const { node, spread } of forks.reverse()) {
    const column = columns.get(node) ?? 0;
    columns.set(node.children[0], column - spread).set(node.children[1], column + spread);
  }
  return columns;
}

/**
 * One side of a node's contour: its outer child's, and the inner child's where that goes deeper.
 * @param {number[]} outer
 * @param {number[]} inner
 * @param {number} shift The outer child's column.
 */
function joined(outer, inner, shift) {
  return [
    0,
    ...outer.map((at) => at + shift),
    ...inner.slice(outer.length).map((at) => at - shift),
  ];
}
