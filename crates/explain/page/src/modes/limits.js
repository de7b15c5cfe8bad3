// Each limit of the target: the places that use most of it or, if it is on one view, the worst views.

import { placeChoice, viewChoice } from "../choice.js";
import { copyable } from "../copy.js";
import { button, html, legend, note, press, refill } from "../dom.js";
import { add, distanceOnPlan } from "../geometry.js";
import { inkOfHeat, spacingOf } from "../heat.js";
import { HEAT, HUES, INKS, css } from "../palette.js";
import { LISTED, PlaceList, firstApart } from "../places.js";
import { flagsOf, grouped, percent } from "../words.js";

/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Limit, Square, View } from "../level.js" */
/** @import { Ink } from "../palette.js" */

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function limitsMode(desk) {
  const { level, plan } = desk;
  const heading = html("h2", {}, "Limits");
  if (level.limits.length === 0)
    return {
      panel: [heading, note("This kind of level has none.")],
      update: () => ({}),
    };

  const shareOf = (/** @type {Limit} */ { used, max }) => used / max;
  let shown = level.limits.reduce((a, b) => (shareOf(b) > shareOf(a) ? b : a));
  const places = new PlaceList(desk, "places");
  const [scale, report] = [html("div", { class: "stack" }), html("p", { id: "view" })];
  const detail = html("div", { id: "detail" }, scale, places.element, report);
  const meters = level.limits.map((limit) => {
    const bar = html("i", { style: `width: ${Math.min(100 * shareOf(limit), 100)}%` });
    const show = () => {
      shown = limit;
      desk.refresh();
    };
    return button(
      { class: `limit ${limit.used > limit.max ? "broken" : ""}` },
      show,
      html("span", {}, limit.name),
      html("small", {}, `${grouped(limit.used)} of ${grouped(limit.max)}`),
      html("span", { class: "meter" }, bar),
    );
  });
  const lists = [...Map.groupBy(meters, (_, at) => level.limits[at].holder)].flatMap(
    ([holder, own]) => [html("h3", {}, `Of ${holder}`), ...own],
  );
  /** @type {Map<Limit, Ink>} */
  const heats = new Map();

  /**
   * @param {Limit} limit
   * @returns {Look}
   */
  function showSquares({ squares }) {
    const busiest = squares.slice(0, LISTED);
    const entry = (/** @type {Square} */ square) => ({
      text: `${percent(square.share)} around`,
      place: square.middle,
      subject: square,
      choice: () => placeChoice(level, square.middle),
    });
    places.show(busiest.map(entry));
    [scale, report].forEach((part) => part.replaceChildren());
    return {
      draw: (pen) => {
        for (const square of squares) {
          const heat = square.share / squares[0].share;
          pen.fill(cornersOf(square), css(HEAT.hue(heat), 0.3 + 0.45 * heat));
        }
        busiest.forEach((square) => pen.region(cornersOf(square), HUES.white, 0, 1.5));
      },
    };
  }

  /**
   * @param {Limit} limit
   * @returns {Look}
   */
  function showViews(limit) {
    const [low, high] = plan.slice.heights;
    const views = limit.views.filter(
      ({ place: [, , z] }) => low <= z && z <= high + level.eyeHeight,
    );
    const choiceOf = (/** @type {View} */ view) => ({
      ...viewChoice(level, view.place, view.yaw),
      subject: view,
    });
    const entry = (/** @type {View} */ view) => ({
      text: `${view.count}, facing ${grouped(view.yaw)}°`,
      place: view.place,
      subject: view,
      choice: () => choiceOf(view),
    });
    places.show(firstApart(level, views).map(entry));
    scale.replaceChildren(
      ...legend(HEAT.gradient, ["0", grouped(limit.max / 2), grouped(limit.max)]),
      note("The worst view found near each floor; click for it. Red rings are over the limit."),
    );
    const chosen = limit.views.find((view) => view === desk.choice.subject);
    refill(report, chosen ? describeView(limit, chosen) : []);
    const heat = heats.get(limit) ?? inkOfHeat(level, limit);
    heats.set(limit, heat);
    return {
      ground: "dim",
      draw: (pen) => {
        pen.pieces(({ isFloor }) => (isFloor ? heat : INKS.settled));
        for (const { place, count } of views.toReversed())
          if (count > limit.max) pen.disc(place, 4, css(HUES.white), css(HUES.cut));
      },
      pick: (point) => {
        const reach = spacingOf(level, limit);
        const worst = views.find(({ place }) => distanceOnPlan(place, point) < reach);
        return worst && choiceOf(worst);
      },
    };
  }

  /** @returns {Look} */
  function update() {
    const at = level.limits.indexOf(shown);
    press(meters, at);
    if (meters[at].nextSibling !== detail) meters[at].after(detail);
    const look = shown.views.length ? showViews(shown) : showSquares(shown);
    return { ...look, annotate: (pen) => places.draw(pen, HUES.white) };
  }

  return { panel: [heading, note("Choose one to see where it is used up."), ...lists], update };
}

/**
 * @param {Limit} limit
 * @param {View} view
 */
function describeView({ name, max }, { place, yaw, count, isMoved }) {
  const when = isMoved ? "With doors open and lifts down" : "As the map starts";
  const flags = flagsOf(place, [yaw, 0]) + (isMoved ? " --moved" : "");
  const statement = `${when}, facing ${grouped(yaw)}°: ${count} ${name}, and the limit is ${max}. `;
  return [statement, copyable(flags)];
}

/** @type {(square: Square) => number[][]} */
const cornersOf = ({ middle, side }) =>
  [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([x, y]) => add(middle, [(x * side) / 2, (y * side) / 2, 0]));
