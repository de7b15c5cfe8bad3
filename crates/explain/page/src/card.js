// The card under the diagram, which describes the chosen node or leaf.

import { button, byId, html, terms } from "./dom.js";
import { counted, inequality, nameOf, sourceOf } from "./words.js";

/** @import { Desk } from "./desk.js" */
/** @import { Level, Piece } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** Sources of one kind beyond so many are counted, not named. */
const NAMED = 4;

/** @param {Desk} desk */
export function showCard(desk) {
  const { level, chosen, cuts } = desk;
  const { partition, parent, children, start, below, end, bounds } = chosen;
  /** @type {(subtree: Subtree, hue: string) => HTMLElement} */
  const link = (subtree, hue) =>
    button(
      { class: `link ${hue}` },
      () => desk.choose(subtree),
      `${nameOf(subtree)}, ${counted(subtree.end - subtree.start, "piece")}`,
    );

  const held = sourcesOf(level, level.pieces.slice(start, below));
  /** @type {[string, Node | string][]} */
  const rows = partition
    ? [
        ["Plane", `${inequality(level, partition)} is in front`],
        ["Front", link(children[0], "front")],
        ["Back", link(children[1], "back")],
        ["Holds", held],
        [
          "Cut",
          sourcesOf(
            level,
            cuts.map(({ piece }) => piece),
          ),
        ],
      ]
    : [["Holds", held]];
  if (parent) rows.push(["Above", link(parent, "")]);
  const zoom = start < end ? [button({}, () => desk.plan.frame(bounds), "Zoom to it")] : [];
  const depth = html("span", {}, `at depth ${chosen.depth}`);
  byId("card").replaceChildren(
    html("header", {}, html("h2", {}, nameOf(chosen)), depth, ...zoom),
    terms(rows),
  );
}

/**
 * Such as "linedefs 4, 7 and 12 sectors".
 * @param {Level} level
 * @param {Piece[]} pieces
 */
function sourcesOf(level, pieces) {
  const kinds = Map.groupBy(
    pieces.map((piece) => sourceOf(level, piece)),
    ([kind]) => kind,
  );
  const phrases = [...kinds].map(([kind, sources]) => {
    const numbers = [...new Set(sources.map(([, number]) => number))].sort((a, b) => a - b);
    if (numbers.length > NAMED) return counted(numbers.length, kind);
    return `${kind}${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
  });
  return phrases.join("; ") || "nothing";
}
