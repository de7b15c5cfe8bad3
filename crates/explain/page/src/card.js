// The card under the diagram, which describes the choice.

import { copyablePlace } from "./copy.js";
import { partOf } from "./cuts.js";
import { button, byId, html, refill, terms } from "./dom.js";
import { around, middle } from "./geometry.js";
import { capitalised, counted, inequality, nameOf, sourceOf } from "./words.js";

/** @import { Part, Whole } from "./cuts.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Content } from "./dom.js" */
/** @import { Subtree } from "./tree.js" */

/** A list of more is folded. */
const UNFOLDED = 6;

/** @param {Desk} desk */
export function showCard(desk) {
  const { whole } = desk.choice;
  refill(byId("card"), [...(whole ? describeWhole(desk, whole) : []), ...describeSubtree(desk)]);
}

/**
 * @param {Desk} desk
 * @param {Whole} whole
 */
function describeWhole(desk, whole) {
  const { level, choice } = desk;
  const [kind, number] = sourceOf(level, whole);
  /** @type {(subtrees: Subtree[], one: string, many?: string) => Content} */
  const links = (subtrees, one, many) => {
    const choose = (/** @type {Subtree} */ subtree) => () => desk.choose({ ...choice, subtree });
    const all = [...new Set(subtrees)].map((it) =>
      button({ class: "link" }, choose(it), nameOf(it)),
    );
    return listed(all, "", counted(all.length, one, many));
  };
  const [cutters, holders] = [whole.seams.map((it) => it.node), whole.parts.map((it) => it.holder)];
  const pieces = counted(holders.length, kind === "linedef" ? "seg" : "piece");
  const corners = whole.parts.flatMap((part) => part.corners);
  return [
    heading(
      desk,
      `${capitalised(kind)} ${number}`,
      cutters.length ? `in ${pieces}` : "not split",
      corners,
    ),
    terms([
      ...placeRow(desk),
      ["Cut by", cutters.length ? links(cutters, "node") : "no node"],
      ["Held by", holders[0].partition ? links(holders, "node") : links(holders, "leaf", "leaves")],
    ]),
  ];
}

/** @param {Desk} desk */
function describeSubtree(desk) {
  const { level, chosen, choice, seams, cells } = desk;
  const { partition, parent, children, start, below, end, bounds } = chosen;
  /** @type {(subtree: Subtree, hue: string) => HTMLElement} */
  const link = (subtree, hue) =>
    button(
      { class: `link ${hue}` },
      () => desk.choose({ subtree }),
      `${nameOf(subtree)}, ${counted(subtree.end - subtree.start, "piece")}`,
    );
  const held = level.pieces.slice(start, below).map((piece) => partOf(level, piece));
  const corners = start < end ? [bounds.min, bounds.max] : cells.corners(chosen);

  /** @type {[string, Content][]} */
  const rows = choice.whole ? [] : placeRow(desk);
  if (partition) {
    const cut = seams.map(({ parts }) => parts[0]);
    rows.push(
      ["Plane", `${inequality(level, partition)} is in front`],
      ["Front", link(children[0], "front")],
      ["Back", link(children[1], "back")],
      ["Holds", sourcesOf(desk, held)],
      ["Cut", sourcesOf(desk, cut)],
    );
  } else {
    const contents = level.contents[chosen.number];
    rows.push(contents ? ["Contents", contents] : ["Holds", sourcesOf(desk, held)]);
  }
  if (parent) rows.push(["Above", link(parent, "")]);
  if (!choice.place && corners.length) rows.push(["Middle", copyablePlace(level, middle(corners))]);
  return [heading(desk, nameOf(chosen), `at depth ${chosen.depth}`, corners), terms(rows)];
}

/** @type {(desk: Desk) => [string, Content][]} */
const placeRow = ({ level, choice: { place } }) =>
  place ? [["Place", copyablePlace(level, place)]] : [];

/**
 * @param {Desk} desk
 * @param {string} name
 * @param {string} remark
 * @param {number[][]} corners
 */
function heading({ plan }, name, remark, corners) {
  const zoom = button(
    { "aria-label": `Zoom to ${name}` },
    () => plan.frame(around(corners)),
    "Zoom to it",
  );
  return html(
    "header",
    {},
    html("h2", {}, name),
    html("span", {}, remark),
    corners.length ? zoom : "",
  );
}

/**
 * Such as "linedefs 4, 7" and "12 sectors". Each number chooses its whole.
 * @param {Desk} desk
 * @param {Part[]} parts
 */
function sourcesOf(desk, parts) {
  const { level, chosen, cuts } = desk;
  const distinct = [...new Map(parts.map((part) => [part.source, part])).values()];
  const kinds = Map.groupBy(
    distinct.sort((a, b) => a.source - b.source),
    (part) => sourceOf(level, part)[0],
  );
  const lists = [...kinds].map(([kind, own]) => {
    const links = own.map((part) => {
      const [, number] = sourceOf(level, part);
      const choose = () => desk.choose({ subtree: chosen, whole: cuts.wholeOf(part) });
      return button({ class: "link", "aria-label": `${kind} ${number}` }, choose, `${number}`);
    });
    return listed(links, `${kind}${own.length > 1 ? "s" : ""} `, counted(own.length, kind));
  });
  return lists.length ? html("div", {}, ...lists) : "nothing";
}

/**
 * @param {HTMLElement[]} items
 * @param {string} lead What comes before them, if they are few.
 * @param {string} summary What they are folded under, if they are many.
 */
function listed(items, lead, summary) {
  const list =
    items.length > UNFOLDED
      ? html("details", {}, html("summary", {}, summary))
      : html("div", {}, lead);
  items.forEach((item, at) => list.append(at ? ", " : "", item));
  return list;
}
