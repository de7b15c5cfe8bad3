// Each limit of the target, and the places that use most of it.

import { button, html, note, press } from "../dom.js";
import { add } from "../geometry.js";
import { HEAT, HUES, css } from "../palette.js";
import { coordinates, grouped, percent } from "../words.js";

/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Limit, Square } from "../level.js" */

const LISTED_SQUARES = 5;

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
  const places = html("ol", { id: "places" });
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

  /** @returns {Look} */
  function update() {
    const { squares } = shown;
    const busiest = squares.slice(0, LISTED_SQUARES);
    const entry = (/** @type {Square} */ { middle, share }) =>
      html(
        "li",
        {},
        button(
          { class: "link" },
          () => plan.visit(middle),
          `${percent(share)} around ${coordinates(level, middle)}`,
        ),
      );
    places.replaceChildren(...busiest.map(entry));
    const at = level.limits.indexOf(shown);
    press(meters, at);
    meters[at].after(places);
    return {
      draw: (pen) => {
        for (const square of squares) {
          const heat = square.share / squares[0].share;
          pen.fill(cornersOf(square), css(HEAT.hue(heat), 0.3 + 0.45 * heat));
        }
        busiest.forEach((square) => pen.region(cornersOf(square), HUES.white, 0, 1.5));
        busiest.forEach(({ middle }, rank) => pen.badge(middle, rank + 1, HUES.white));
      },
    };
  }

  return { panel: [heading, note("Choose one to see where it is used up."), ...lists], update };
}

/** @type {(square: Square) => number[][]} */
const cornersOf = ({ middle, side }) =>
  [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([x, y]) => add(middle, [(x * side) / 2, (y * side) / 2, 0]));
