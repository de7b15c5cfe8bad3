// The tree's figures, and the chosen node's front and back.

import { html, note, swatch, terms } from "../dom.js";
import { HUES, INKS, css } from "../palette.js";
import { ancestors } from "../tree.js";
import { counted, grouped } from "../words.js";

/** @import { Desk, Mode } from "../desk.js" */
/** @import { Piece } from "../level.js" */
/** @import { Pen } from "../pen.js" */
/** @import { Subtree } from "../tree.js" */

const FIGURES = {
  pieces: "Pieces",
  nodes: "Nodes",
  leaves: "Leaves",
  maxDepth: "Greatest depth",
  meanDepth: "Mean depth",
  neighbourDistance: "Edges between neighbours",
};

const MOST_BARS = 60;

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function treeMode(desk) {
  const { level, cells } = desk;
  /** @type {(hue: number[], text: string) => HTMLElement} */
  const key = (hue, text) => html("li", {}, swatch(css(hue)), text);

  // A Doom map's file has no walls or floors, which are the pieces that the plan shows.
  const titles = level.sources.kind === "linedefs" ? { ...FIGURES, pieces: "Segs" } : FIGURES;

  /** @param {Pen} pen */
  function draw(pen) {
    const { chosen } = desk;
    for (const node of ancestors(chosen)) pen.region(cells.window(node), HUES.partition, 0, 0.8);
    chosen.children.forEach((child, side) =>
      pen.region(cells.outline(child), side ? HUES.back : HUES.front, 0.05, 0.6),
    );
    pen.pieces((piece) => inkUnder(chosen, piece));
  }

  return {
    panel: [
      html("h2", {}, "A plane at every node"),
      note(
        "Each node divides its part of space in two. Click one in the diagram, or anything on the plan. A wall that was split leads to the node that cut it.",
      ),
      html(
        "ul",
        { class: "key" },
        key(HUES.partition, "its plane, and what lies on it"),
        key(HUES.front, "in front"),
        key(HUES.back, "behind"),
        key(HUES.cut, "where it cut"),
      ),
      html("h3", {}, "Figures"),
      terms(Object.entries(titles).map(([name, title]) => [title, grouped(level.figures[name])])),
      html("h3", {}, "Leaves at each depth"),
      ...histogram(level.tree.leaves),
    ],
    update: () => ({
      ground: desk.chosen.parent ? "dim" : "covered",
      draw,
      marksRoot: true,
    }),
  };
}

/**
 * The ink for the side of a node that a piece is on, if it is under that node.
 * @param {Subtree} subtree
 * @param {Piece} piece
 */
export function inkUnder({ start, below, end, children }, { place }) {
  if (place < start || place >= end) return undefined;
  if (place < below) return INKS.own;
  return place < children[0].end ? INKS.front : INKS.back;
}

/** @param {Subtree[]} leaves */
function histogram(leaves) {
  const deepest = leaves.reduce((most, { depth }) => Math.max(most, depth), 0);
  const width = Math.ceil((deepest + 1) / MOST_BARS);
  const counts = new Array(Math.floor(deepest / width) + 1).fill(0);
  for (const { depth } of leaves) counts[Math.floor(depth / width)]++;
  const bars = counts.map((count, bar) => {
    const title = `${counted(count, "leaf", "leaves")} from depth ${bar * width}`;
    return html("i", { title, style: `height: ${(100 * count) / Math.max(...counts)}%` });
  });
  const ends = [0, deepest].map((depth) => html("span", {}, `${depth}`));
  return [html("div", { class: "histogram" }, ...bars), html("div", { class: "ends" }, ...ends)];
}
