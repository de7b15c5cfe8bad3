// The heat map of faces in view, and the vis block of one leaf.

import { pieceChoice } from "../choice.js";
import { copyablePlace } from "../copy.js";
import { button, html, legend, note, press, refill, terms } from "../dom.js";
import { covers, middle } from "../geometry.js";
import { HEAT, HUES, INKS } from "../palette.js";
import { lowestFirst } from "../plan.js";
import { patchesOf, placesIn, rowOf } from "../sets.js";
import { ancestors } from "../tree.js";
import { counted, grouped, nameOf, percent } from "../words.js";

/** @import { Choice } from "../choice.js" */
/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Vector } from "../geometry.js" */
/** @import { Level, Row } from "../level.js" */
/** @import { Patch } from "../sets.js" */
/** @import { Subtree } from "../tree.js" */

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function visMode(desk) {
  const { level, plan } = desk;
  const patches = patchesOf(level).sort(lowestFirst);
  const ranked = patches.toSorted((a, b) => a.row.faces - b.row.faces);
  const [figures, report] = [html("div", { class: "stack" }), html("p", { id: "block" })];

  /**
   * The heat map shows in place of the block of this choice.
   * @type {Choice | undefined}
   */
  let setAside;
  const showHeat = () => {
    setAside = desk.choice;
    desk.refresh();
  };
  const showWorst = () => {
    const worst = plan.slice.within(ranked).at(-1);
    if (!worst) return;
    plan.reveal(middle(worst.corners));
    desk.choose({ ...choiceOn(worst, middle(worst.corners)), subject: worst });
  };
  const views = [button({}, showHeat, "Heat map"), button({}, showWorst, "The worst place")];

  /** @type {(patch: Patch, point: Vector) => Choice} */
  const choiceOn = ({ place, leaf }, point) => ({
    ...pieceChoice(desk, level.pieces[place], point),
    subtree: leaf,
    leaf,
    whole: undefined,
  });

  /**
   * @param {Patch[]} inSlice From the best to the worst.
   * @returns {Look}
   */
  function heat(inSlice) {
    report.textContent =
      "Click a floor, or a leaf of the diagram, to light up what is seen from it.";
    const [fewest, most] = [0, -1].map((at) => inSlice.at(at)?.row.faces ?? 0);
    const inkFor = (/** @type {Patch} */ { row }) =>
      HEAT.ink((row.faces - fewest) / (most - fewest || 1));
    return { draw: (pen) => pen.pieces(inkFor, patches) };
  }

  /**
   * @param {Subtree} leaf
   * @returns {Look}
   */
  function block(leaf) {
    const { place, piece } = desk.choice;
    const floors = patches.filter((patch) => patch.leaf === leaf);
    const under =
      floors.find((patch) => patch.place === piece?.place) ??
      floors.find(({ corners }) => place && covers(corners, place));
    const row = rowOf(level, leaf) ?? (under ?? floors[0])?.row;
    const places = row ? placesIn(level, row) : new Set();
    const holders = new Set([...places].map((at) => level.tree.holders[at]));
    const lit = new Set([leaf, ...holders].flatMap((holder) => [holder, ...ancestors(holder)]));
    report.replaceChildren(...(row ? statementOf(level, leaf, row) : [whyNoRow(level, leaf)]));
    return {
      draw: (pen) => {
        pen.pieces((it) => (places.has(it.place) ? INKS.drawn : undefined));
        for (const patch of floors)
          if (patch.row === row) pen.region(patch.corners, HUES.white, 0.6, 2);
      },
      state: (other) => (lit.has(other) ? "entered" : "faint"),
    };
  }

  /** @returns {Look} */
  function update() {
    const [{ choice }, inSlice] = [desk, plan.slice.within(ranked)];
    const leaf = choice.subtree.partition ? choice.leaf : choice.subtree;
    const showsBlock = leaf && choice !== setAside;
    refill(figures, figuresOf(level, inSlice));
    press(views, showsBlock ? (choice.subject && choice.subject === inSlice.at(-1) ? 1 : -1) : 0);
    return {
      ...(showsBlock ? block(leaf) : heat(inSlice)),
      ground: "dim",
      pick: (point) => {
        const hits = plan.piecesAt(point, patches);
        return hits.length ? choiceOn(hits[0], point) : undefined;
      },
    };
  }

  const method = level.samples
    ? `This level has no visible sets, so these are estimates, from ${level.samples.rays} rays at each of ${counted(level.samples.rows.length, "place")}.`
    : "Each floor has the colour of the number of faces that its leaf's visible set leaves to be drawn.";
  return {
    panel: [
      html("h2", {}, "Faces in view"),
      note(`${method} Only floors within Height count.`),
      figures,
      html("div", { class: "choices" }, ...views),
      html("h3", {}, "Vis block"),
      report,
    ],
    update,
  };
}

/**
 * @param {Level} level
 * @param {Patch[]} ranked
 */
function figuresOf(level, ranked) {
  if (ranked.length === 0) return [html("p", {}, "There is no floor to stand on at this height.")];
  const [best, median, worst] = [0, 0.5, 1].map(
    (share) => ranked[Math.round(share * (ranked.length - 1))],
  );
  return [
    ...legend(HEAT.gradient, [grouped(best.row.faces), grouped(worst.row.faces)]),
    terms([
      ["From the median floor", grouped(median.row.faces)],
      ["At worst", grouped(worst.row.faces)],
      ["Where that is", copyablePlace(level, middle(worst.corners))],
    ]),
  ];
}

/**
 * @param {Level} level
 * @param {Subtree} leaf
 * @param {Row} row
 */
function statementOf(level, leaf, { faces, eye }) {
  const count = `${eye ? "about " : ""}${counted(faces, "face is", "faces are")}`;
  const share = percent(faces / level.pieces.length);
  const statement = `From ${nameOf(leaf)}, ${count} in view: ${share} of the level.`;
  return eye ? [statement, " The rays were cast from ", copyablePlace(level, eye)] : [statement];
}

/**
 * @param {Level} level
 * @param {Subtree} leaf
 */
function whyNoRow({ sets, contents }, leaf) {
  const [name, filling] = [nameOf(leaf), contents[leaf.number]];
  if (filling === "solid" || filling === "sky") return `${name} is ${filling}, and has no view.`;
  return sets
    ? `${name} has no visible set, so nothing is culled by one from there.`
    : `${name} has no floor of its own, and estimates are made only on floors.`;
}
