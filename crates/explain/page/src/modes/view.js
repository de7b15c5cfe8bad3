// An eye to drag, the order in which it draws, and what it skips.

import { placeChoice } from "../choice.js";
import { html, legend, note } from "../dom.js";
import { DEGREE, rimOf } from "../eye.js";
import { dialsOf, tallyOf } from "../gauges.js";
import {
  add,
  around,
  clamp,
  distanceOnPlan,
  grown,
  least,
  middle,
  rise,
  times,
  touches,
  unit,
} from "../geometry.js";
import { CONE_REACH, markCone } from "../marks.js";
import { HUES, INKS, TURNS, css } from "../palette.js";
import { passageOf, turnAt } from "../passage.js";
import { Player } from "../player.js";
import { paintPreview } from "../preview.js";
import { walk } from "../walk.js";
import { rounded } from "../words.js";

/** @import { Choice } from "../choice.js" */
/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Vector } from "../geometry.js" */
/** @import { Eye } from "../level.js" */
/** @import { Pen } from "../pen.js" */

/** In pixels: how near a press takes hold of the eye, or of a handle of its cone. */
const GRIP = 13;

/** So few pieces are each numbered on the plan. */
const NUMBERED_PIECES = 40;

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function viewMode(desk) {
  const { level, plan, eye } = desk;
  const culling = { facing: true, cone: true, set: Boolean(level.sets) };
  const player = new Player(() => desk.refresh());
  const [preview, passage] = [html("canvas", { id: "preview" }), html("p", { id: "passage" })];
  const [tally, dials] = [
    tallyOf(level, culling, () => desk.refresh()),
    dialsOf(level, eye, carry),
  ];
  const order = html("output", { id: "order" });
  const listing = html("details", {}, html("summary", {}, "The pieces by number, in order"), order);
  listing.ontoggle = () => desk.refresh();
  let [seen, walkedFor] = [walk(level, eye, culling), ""];
  // A mesh is first seen from outside.
  const { min, max } = level.bounds;
  if (!touches(around([eye.position]), level.bounds))
    plan.frame(grown(around([min, max, eye.position]), level.size / 8));

  /** Walks again if the eye or the culling has changed, in this tab or another. */
  function look() {
    const now = JSON.stringify([eye, culling]);
    if (now === walkedFor) return;
    [seen, walkedFor] = [walk(level, eye, culling), now];
    player.set(seen.order.length, seen.order.length);
  }

  /**
   * The eye's place over a point. One that walks on floors takes that which is nearest in height.
   * @param {Vector} point
   */
  function standing([x, y]) {
    const floors = plan.piecesAt([x, y]).filter(({ isFloor }) => isFloor);
    const climbs = floors.map(
      ({ plane }) => level.eyeHeight + rise(plane, [x, y, eye.position[2]]),
    );
    const climb = level.sources.kind === "polygons" ? 0 : (least(climbs, Math.abs) ?? 0);
    return [x, y, eye.position[2] + climb].map((at) => rounded(level, at));
  }

  /** @type {(position: Vector) => Choice} */
  const eyeChoice = (position) => ({ ...placeChoice(level, position), eye: { position } });

  /**
   * Moves the eye. A chosen node stays chosen, so that the reader can see the walk change at it.
   * @param {Vector} position
   */
  function carry(position) {
    const choice = eyeChoice(position);
    desk.choose(desk.chosen.partition ? { ...choice, subtree: desk.chosen } : choice);
  }

  /** @type {NonNullable<Look["grab"]>} */
  function grab(point) {
    const isOn = (/** @type {Vector} */ at) => distanceOnPlan(at, point) < GRIP * plan.pixel;
    const bearing = (/** @type {Vector} */ [x, y]) =>
      Math.atan2(y - eye.position[1], x - eye.position[0]) / DEGREE;
    const [left, ahead, right] = rimOf(eye, CONE_REACH * plan.pixel, 2);
    if (isOn(eye.position)) return (to) => carry(standing(to));
    if (!culling.cone || ![left, ahead, right].some(isOn)) return undefined;
    const turns = isOn(ahead);
    return (to) => {
      const aside = Math.acos(Math.cos((bearing(to) - eye.yaw) * DEGREE)) / DEGREE;
      if (turns) eye.yaw = Math.round(bearing(to));
      else eye.width = clamp(Math.round(2 * aside), 1, 179);
      carry(eye.position);
    };
  }

  /** @returns {Look} */
  function update() {
    look();
    const painted = seen.order.slice(0, player.step);
    const turns = new Map(painted.map((piece, at) => [piece, at]));
    paintPreview(preview, level, eye, painted);
    tally.show(seen);
    dials.show();
    passage.textContent = passageOf(desk.chosen, seen, eye);
    order.textContent = listing.open ? seen.order.map(({ place }) => place).join(" ") : "";
    return {
      ground: "dim",
      draw: (pen) => {
        const skipped = { facing: INKS.facing, set: INKS.set, cone: undefined, drawn: undefined };
        pen.pieces(({ place }) => skipped[seen.fates[place]]);
        pen.pieces((piece) =>
          turns.has(piece) ? TURNS.ink((turns.get(piece) ?? 0) / seen.order.length) : undefined,
        );
      },
      annotate: (pen) => {
        drawEye(pen, eye, culling.cone, level.size);
        if (seen.order.length > NUMBERED_PIECES) return;
        for (const [{ corners, plane }, at] of turns)
          pen.badge(
            add(middle(corners), times(unit(plane.normal), 14 * pen.pixel)),
            at + 1,
            TURNS.hue(at / seen.order.length),
          );
      },
      marksRoot: true,
      pick: (point) => eyeChoice(standing(point)),
      grab,
      state: (subtree) => seen.verdicts.get(subtree) ?? "faint",
      label: (subtree) => turnAt(subtree, seen, eye),
    };
  }

  return {
    panel: [
      preview,
      player.element,
      ...legend(TURNS.gradient, ["painted first", "painted last"]),
      note(
        "Drag the eye or the handles of its cone. Nothing is sorted: the order comes from the tree.",
      ),
      tally.element,
      html("h3", {}, "At the chosen node"),
      passage,
      html("h3", {}, "The eye"),
      dials.element,
      listing,
    ],
    update,
  };
}

/**
 * @param {Pen} pen
 * @param {Eye} eye
 * @param {boolean} hasCone
 * @param {number} range
 */
function drawEye(pen, eye, hasCone, range) {
  const [reach, white] = [CONE_REACH * pen.pixel, css(HUES.white)];
  if (hasCone) {
    markCone(pen, eye, range);
    rimOf(eye, reach, 2).forEach((at, handle) => pen.disc(at, handle === 1 ? 6.5 : 4.5, white));
  }
  pen.disc(eye.position, 9, white);
  pen.disc(eye.position, 3, css(HUES.night));
}
