// The build, one partition at a time and level by level.

import { html, note, terms } from "../dom.js";
import { HUES, INKS, REGIONS } from "../palette.js";
import { Player } from "../player.js";
import { grouped } from "../words.js";
import { inkUnder } from "./tree.js";

/** @import { Choice } from "../choice.js" */
/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Ink } from "../palette.js" */
/** @import { Subtree } from "../tree.js" */

/** Later partitions than these are too short to see, and are drawn only in their own step. */
const LASTING_PARTITIONS = 1500;

/** Multiples of this are spread evenly, so that neighbours get unlike colours. */
const GOLDEN_RATIO = 1.618034;

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function buildMode(desk) {
  const { level, cells } = desk;
  const { root } = level.tree;
  const nodes = level.tree.nodes.toSorted((a, b) => a.depth - b.depth);
  const steps = new Map(nodes.map((node, at) => [node, at + 1]));
  /**
   * The choice that the player is at.
   * @type {Choice | undefined}
   */
  let reached;
  const player = new Player((step) =>
    desk.choose((reached = { subtree: nodes[step - 1] ?? root })),
  );
  const progress = html("div");

  /**
   * The step that made a node, or that left a leaf.
   * @type {(subtree: Subtree) => number}
   */
  const stepOf = (subtree) =>
    steps.get(subtree.partition ? subtree : (subtree.parent ?? root)) ?? 0;

  /** @returns {Look} */
  function update() {
    if (desk.choice !== reached) player.set(stepOf(desk.chosen), nodes.length);
    reached = desk.choice;
    const { step } = player;
    const [made, last] = [nodes.slice(0, step), nodes[step - 1]];
    const undivided = [root, ...made.flatMap((node) => node.children)].filter(
      (subtree) => stepOf(subtree) > step,
    );
    /** @type {Ink[]} */
    const inks = level.pieces.map(() => INKS.settled);
    for (const { number, start, end } of undivided)
      inks.fill(REGIONS.ink((number * GOLDEN_RATIO) % 1), start, end);
    const settled = inks.filter((ink) => ink === INKS.settled).length;
    const lineWidth = Math.min(10 / Math.sqrt(Math.min(step, LASTING_PARTITIONS)), 0.9);
    progress.replaceChildren(
      terms([
        ["Partitions", `${grouped(step)} of ${grouped(nodes.length)}`],
        ["Regions to divide", grouped(undivided.length)],
        ["Pieces in their place", `${grouped(settled)} of ${grouped(inks.length)}`],
      ]),
    );
    return {
      ground: "covered",
      draw: (pen) => {
        pen.pieces((piece) => (last && inkUnder(last, piece)) ?? inks[piece.place]);
        for (const node of made.slice(0, LASTING_PARTITIONS))
          pen.region(cells.window(node), HUES.partition, 0, lineWidth);
      },
      marksRoot: step > 0,
      state: (subtree) => (stepOf(subtree) > step ? "faint" : ""),
    };
  }

  return {
    panel: [
      html("h2", {}, "Growing the tree"),
      note(
        "Each step divides one region by a plane, and cuts whatever lies across it. Each region that is still to be divided has a colour of its own.",
      ),
      player.element,
      progress,
    ],
    update,
  };
}
