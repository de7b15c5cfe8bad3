// Every diagnostic at its place, and the leak with its gap.

import { button, html, note, press } from "../dom.js";
import { HUES, css } from "../palette.js";
import { coordinates } from "../words.js";

/** @import { Desk, Mode } from "../desk.js" */
/** @import { Vector } from "../geometry.js" */
/** @import { Diagnostic, Level } from "../level.js" */
/** @import { Pen } from "../pen.js" */

/** In pixels. */
const [PIN_RADIUS, HALO_RADIUS] = [11, 20];

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function diagnosticsMode(desk) {
  const { level, plan } = desk;
  const diagnostics = level.diagnostics.toSorted((a, b) => +isGrave(b) - +isGrave(a));
  const pins = diagnostics.flatMap(({ position }, at) => (position ? { position, at } : []));
  let shown = -1;
  const show = (/** @type {number} */ at) => {
    shown = at;
    entries[at].scrollIntoView({ block: "nearest" });
    desk.refresh();
  };

  const entries = diagnostics.map((diagnostic, at) => {
    const { code, message, file, line, position } = diagnostic;
    const whereabouts = [
      file,
      line && `line ${line}`,
      position && `at ${coordinates(level, position)}`,
    ];
    const visit = () => {
      if (position) plan.visit(position);
      show(at);
    };
    return button(
      { class: `diagnostic ${isGrave(diagnostic) ? "grave" : ""}` },
      visit,
      html("b", {}, `${at + 1}`),
      html("strong", {}, code),
      html("span", {}, message),
      html("small", {}, whereabouts.filter(Boolean).join(" · ")),
    );
  });
  const list = html("div");
  entries.forEach((entry) => list.append(entry));

  /** @param {Pen} pen */
  function draw(pen) {
    drawLeak(pen, level);
    for (const { position, at } of pins.toReversed()) {
      if (at === shown) pen.disc(position, HALO_RADIUS, css(HUES.white, 0.2), css(HUES.white));
      pen.badge(position, at + 1, isGrave(diagnostics[at]) ? HUES.cut : HUES.partition);
    }
  }

  /** @param {Vector} point */
  function pick([x, y]) {
    const pin = pins.find(
      ({ position }) => Math.hypot(position[0] - x, position[1] - y) < PIN_RADIUS * plan.pixel,
    );
    if (pin) show(pin.at);
  }

  const advice = [
    level.leak?.trail.length && "The red line leads from an entity out to the void.",
    level.leak?.gap && "The ring is at the gap.",
    pins.length && "Click one to go to its place.",
    entries.length === 0 && "There are none.",
  ];
  return {
    panel: [
      html("h2", {}, level.leak ? "This level leaks" : "Diagnostics"),
      note(advice.filter(Boolean).join(" ")),
      list,
    ],
    update() {
      press(entries, shown);
      return { draw, pick };
    },
  };
}

/** @type {(diagnostic: Diagnostic) => boolean} */
const isGrave = ({ severity, code }) => severity === "error" || code === "leak";

/**
 * @param {Pen} pen
 * @param {Level} level
 */
function drawLeak(pen, { leak }) {
  if (!leak?.trail.length) return;
  pen.stroke(leak.trail, css(HUES.cut, 0.25), 8);
  pen.stroke(leak.trail, css(HUES.cut), 2);
  pen.disc(leak.trail[0], 5, css(HUES.white), css(HUES.cut));
  if (!leak.gap) return;
  const radius = Math.max(leak.gap.width / 2 / pen.pixel, 1.4 * HALO_RADIUS);
  pen.disc(leak.gap.position, radius, css(HUES.cut, 0.2), css(HUES.cut));
}
