// An eye to drag, the order in which it draws, and what it skips.

import { html, note } from "../dom.js";
import { DEGREE } from "../eye.js";
import { dialsOf, tallyOf } from "../gauges.js";
import { add, around, clamp, grown, height, middle, times, touches, unit } from "../geometry.js";
import { HUES, INKS, TURNS, css } from "../palette.js";
import { passageOf, turnAt } from "../passage.js";
import { Player } from "../player.js";
import { paintPreview } from "../preview.js";
import { walk } from "../walk.js";
import { rounded } from "../words.js";

/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Vector } from "../geometry.js" */
/** @import { Eye } from "../level.js" */
/** @import { Pen } from "../pen.js" */

/** In pixels: from the eye to the handles of its cone, and how near a press takes hold of one. */
const [HANDLE_REACH, GRIP] = [84, 13];

/** So few pieces are each numbered on the plan. */
const NUMBERED_PIECES = 40;

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function viewMode(desk) {
  const { level, plan } = desk;
  const eye = { ...level.eye, width: Math.min(level.eye.width, 179) };
  const culling = { facing: true, cone: true, set: Boolean(level.sets) };
  const player = new Player(() => desk.refresh());
  const [preview, passage] = [html("canvas", { id: "preview" }), html("p", { id: "passage" })];
  const [tally, dials] = [tallyOf(level, culling, look), dialsOf(level, eye, look)];
  const order = html("output", { id: "order" });
  const listing = html("details", {}, html("summary", {}, "The pieces by number, in order"), order);
  listing.ontoggle = () => desk.refresh();
  let seen = walk(level, eye, culling);
  player.set(seen.order.length, seen.order.length);
  // A mesh is first seen from outside.
  const { min, max } = level.bounds;
  if (!touches(around([eye.position]), level.bounds))
    plan.frame(grown(around([min, max, eye.position]), level.size / 8));

  function look() {
    seen = walk(level, eye, culling);
    player.set(seen.order.length, seen.order.length);
    desk.refresh();
  }

  /**
   * Stands the eye over a point. One that walks on floors takes that which is nearest in height.
   * @param {Vector} point
   */
  function stand([x, y]) {
    const rises = plan
      .piecesAt([x, y])
      .flatMap(({ isFloor, plane }) =>
        isFloor && level.sources.kind !== "polygons"
          ? level.eyeHeight - height(plane, [x, y, eye.position[2]]) / plane.normal[2]
          : [],
      );
    const [rise = 0] = rises.sort((a, b) => Math.abs(a) - Math.abs(b));
    eye.position = [x, y, eye.position[2] + rise].map((at) => rounded(level, at));
    look();
  }

  /** @type {NonNullable<Look["grab"]>} */
  function grab(point) {
    const isOn = (/** @type {Vector} */ [x, y]) =>
      Math.hypot(x - point[0], y - point[1]) < GRIP * plan.pixel;
    const bearing = (/** @type {Vector} */ [x, y]) =>
      Math.atan2(y - eye.position[1], x - eye.position[0]) / DEGREE;
    const [left, ahead, right] = rimOf(eye, HANDLE_REACH * plan.pixel, 2);
    if (isOn(eye.position)) return stand;
    if (!culling.cone || ![left, ahead, right].some(isOn)) return undefined;
    const turns = isOn(ahead);
    return (to) => {
      const aside = Math.acos(Math.cos((bearing(to) - eye.yaw) * DEGREE)) / DEGREE;
      if (turns) eye.yaw = Math.round(bearing(to));
      else eye.width = clamp(Math.round(2 * aside), 1, 179);
      look();
    };
  }

  /** @returns {Look} */
  function update() {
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
        if (desk.chosen.partition)
          pen.partition(desk.cells.window(desk.chosen), desk.chosen.partition);
        drawEye(pen, eye, culling.cone, level.size);
        if (seen.order.length > NUMBERED_PIECES) return;
        for (const [{ corners, plane }, at] of turns)
          pen.badge(
            add(middle(corners), times(unit(plane.normal), 14 * pen.pixel)),
            at + 1,
            TURNS.hue(at / seen.order.length),
          );
      },
      pick: stand,
      grab,
      state: (subtree) => seen.verdicts.get(subtree) ?? "faint",
      label: (subtree) => turnAt(subtree, seen, eye),
    };
  }

  const ends = ["painted first", "painted last"].map((text) => html("span", {}, text));
  return {
    panel: [
      preview,
      player.element,
      html("div", { class: "ramp", style: `background: ${TURNS.gradient}` }),
      html("div", { class: "ends" }, ...ends),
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
 * Points on the edge of the cone from above, from left to right.
 * @param {Eye} eye
 * @param {number} reach
 * @param {number} steps
 */
function rimOf({ position, yaw, width }, reach, steps) {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = (yaw + width * (0.5 - step / steps)) * DEGREE;
    return add(position, times([Math.cos(angle), Math.sin(angle), 0], reach));
  });
}

/**
 * @param {Pen} pen
 * @param {Eye} eye
 * @param {boolean} hasCone
 * @param {number} range
 */
function drawEye(pen, eye, hasCone, range) {
  const [reach, white] = [HANDLE_REACH * pen.pixel, css(HUES.white)];
  if (hasCone) {
    const [left, right] = rimOf(eye, 4 * range, 1);
    pen.stroke([left, eye.position, right], css(HUES.white, 0.35), 1);
    pen.region([eye.position, ...rimOf(eye, reach, 24)], HUES.white, 0.14, 1.3);
    rimOf(eye, reach, 2).forEach((at, handle) => pen.disc(at, handle === 1 ? 6.5 : 4.5, white));
  }
  pen.disc(eye.position, 9, white);
  pen.disc(eye.position, 3, css(HUES.night));
}
