// The heat map of faces in view, and the vis block of one leaf.

import { button, html, note, press, terms } from "../dom.js";
import { middle } from "../geometry.js";
import { HEAT, HUES, INKS, css } from "../palette.js";
import { lowestFirst } from "../plan.js";
import { patchesOf, placesIn, rowOf } from "../sets.js";
import { ancestors } from "../tree.js";
import { counted, grouped, nameOf, percent } from "../words.js";

/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Row } from "../level.js" */
/** @import { Patch } from "../sets.js" */
/** @import { Subtree } from "../tree.js" */

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function visMode(desk) {
  const { level, plan } = desk;
  const patches = patchesOf(level).sort(lowestFirst);
  if (patches.length === 0) {
    const panel = [html("h2", {}, "Faces in view"), note("There is no floor to stand on.")];
    return { panel, update: () => ({}) };
  }
  const ranked = patches.toSorted((a, b) => a.row.faces - b.row.faces);
  const [best, median, worst] = [0, 0.5, 1].map(
    (share) => ranked[Math.round(share * (ranked.length - 1))],
  );
  const [fewest, most] = [best.row.faces, worst.row.faces];

  /** @type {{ subtree: Subtree, row?: Row } | undefined} */
  let picked;
  const pick = (/** @type {Patch | undefined} */ patch) => {
    picked = patch;
    desk.refresh(patch?.subtree);
  };
  const views = [
    button({}, () => pick(undefined), "Heat map"),
    button({}, () => pick(worst), "The worst place"),
  ];
  const report = html("p", { id: "block" });

  /** @returns {Look} */
  function heat() {
    report.textContent =
      "Click a floor, or a leaf of the diagram, to light up what is seen from it.";
    const inkFor = (/** @type {Patch} */ { row }) =>
      HEAT.ink((row.faces - fewest) / (most - fewest || 1));
    return { draw: (pen) => pen.pieces(inkFor, patches) };
  }

  /**
   * @param {Subtree} subtree
   * @param {Row} [row]
   * @returns {Look}
   */
  function block(subtree, row) {
    const places = row ? placesIn(level, row) : new Set();
    const holders = new Set([...places].map((place) => level.tree.holders[place]));
    const lit = new Set([subtree, ...holders].flatMap((holder) => [holder, ...ancestors(holder)]));
    report.textContent = row
      ? `From ${nameOf(subtree)}, ${counted(places.size, "face is", "faces are")} in view: ${percent(places.size / level.pieces.length)} of the level.`
      : `${nameOf(subtree)} has no set: nobody can be in it.`;
    return {
      draw: (pen) => {
        pen.pieces(({ place }) => (places.has(place) ? INKS.drawn : undefined));
        const own = patches.filter((patch) => patch.subtree === subtree && patch.row === row);
        for (const { corners } of own) pen.region(corners, HUES.white, 0.6, 2);
        if (own.length === 0) desk.drawChosen(pen);
        else pen.disc(row?.eye ?? middle(own[0].corners), 5, css(HUES.white));
      },
      state: (other) => (lit.has(other) ? "entered" : "faint"),
    };
  }

  const method = level.samples
    ? `This level has no visible sets, so these are estimates, from ${level.samples.rays} rays at each of ${counted(level.samples.rows.length, "place")}.`
    : "Each floor has the colour of the number of faces that its leaf's visible set leaves to be drawn.";
  return {
    panel: [
      html("h2", {}, "Faces in view"),
      note(method),
      html("div", { class: "ramp", style: `background: ${HEAT.gradient}` }),
      html(
        "div",
        { class: "ends" },
        ...[fewest, most].map((faces) => html("span", {}, grouped(faces))),
      ),
      terms([
        ["From the median floor", grouped(median.row.faces)],
        ["At worst", grouped(most)],
      ]),
      html("div", { class: "choices" }, ...views),
      html("h3", {}, "Vis block"),
      report,
    ],
    update() {
      press(
        views,
        [undefined, worst].findIndex((view) => view === picked),
      );
      const look = picked ? block(picked.subtree, picked.row) : heat();
      return { ...look, ground: "dim", pick: (point) => pick(plan.piecesAt(point, patches)[0]) };
    },
    follow(subtree) {
      const sampled = () => patches.find((patch) => patch.subtree === subtree)?.row;
      picked = subtree.partition ? undefined : { subtree, row: rowOf(level, subtree) ?? sampled() };
    },
  };
}
