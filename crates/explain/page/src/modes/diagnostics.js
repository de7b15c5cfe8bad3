// Every diagnostic at its place, and the leak with its gap.

import { placeChoice, viewChoice } from "../choice.js";
import { copyable, copyablePlace } from "../copy.js";
import { button, html, note, press, terms } from "../dom.js";
import { HUES, css } from "../palette.js";
import { isOnPin } from "../pen.js";
import { viewIn } from "../words.js";

/** @import { Choice } from "../choice.js" */
/** @import { Desk, Mode } from "../desk.js" */
/** @import { Vector } from "../geometry.js" */
/** @import { Diagnostic, Level } from "../level.js" */
/** @import { Pen } from "../pen.js" */

/** In pixels: the least radius of the ring round a gap. */
const RING_RADIUS = 40;

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function diagnosticsMode(desk) {
  const { level, plan } = desk;
  const diagnostics = level.diagnostics.toSorted((a, b) => urgency(b) - urgency(a));
  const pins = diagnostics.flatMap(({ position }, at) => (position ? { position, at } : []));

  /**
   * @param {Diagnostic} subject
   * @returns {Choice}
   */
  function choiceOf(subject) {
    const [{ position }, view] = [subject, viewIn(subject.message)];
    if (view) return { ...viewChoice(level, view.position, view.yaw), subject };
    return { ...(position ? placeChoice(level, position) : { subtree: level.tree.root }), subject };
  }

  const list = html("div");
  const buttons = diagnostics.map((diagnostic, at) => {
    const { code, message, file, line, position } = diagnostic;
    const visit = button(
      {},
      () => desk.visit(choiceOf(diagnostic)),
      html("b", {}, `${at + 1}`),
      html("strong", {}, code),
      html("span", {}, message),
    );
    const source = html("small", {}, [file, line && `line ${line}`].filter(Boolean).join(" · "));
    const whereabouts = html("footer", {}, source, position ? copyablePlace(level, position) : "");
    const flags = viewIn(message)?.flags;
    if (flags) whereabouts.append(copyable(flags));
    const kind = `diagnostic ${isGrave(diagnostic) ? "grave" : ""}`;
    list.append(html("div", { class: kind }, visit, whereabouts));
    return visit;
  });

  /** @param {Pen} pen */
  function annotate(pen) {
    drawLeak(pen, level);
    for (const { position, at } of pins.toReversed())
      pen.pin(position, at + 1, isGrave(diagnostics[at]) ? HUES.cut : HUES.partition);
  }

  /** @param {Vector} point */
  function pick(point) {
    const pin = pins.find(({ position }) => isOnPin(position, point, plan.pixel));
    return pin && choiceOf(diagnostics[pin.at]);
  }

  const advice = [
    level.leak?.trail.length && "The red line leads from an entity out to the void.",
    level.leak?.gap && "The ring is round the gap.",
    level.leak && "Roofs are left out.",
    pins.length && "Click one below to go to its place.",
    buttons.length === 0 && "There are none.",
  ];
  const [entity] = level.leak?.trail ?? [];
  return {
    panel: [
      html("h2", {}, level.leak ? "This level leaks" : "Diagnostics"),
      note(advice.filter(Boolean).join(" ")),
      ...(entity ? [terms([["The line starts at", copyablePlace(level, entity)]])] : []),
      list,
    ],
    update() {
      const shown = diagnostics.findIndex((it) => it === desk.choice.subject);
      press(buttons, shown);
      buttons[shown]?.scrollIntoView({ block: "nearest" });
      return { annotate, pick };
    },
  };
}

/** @type {(diagnostic: Diagnostic) => boolean} */
const isGrave = ({ severity, code }) => severity === "error" || code === "leak";

/**
 * What has a place comes before what concerns the whole level, such as a long list of textures.
 * @type {(diagnostic: Diagnostic) => number}
 */
const urgency = (diagnostic) => 2 * +isGrave(diagnostic) + (diagnostic.position ? 1 : 0);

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
  const radius = Math.max(leak.gap.width / 2 / pen.pixel, RING_RADIUS);
  pen.disc(leak.gap.position, radius, css(HUES.cut, 0.1), css(HUES.cut));
}
