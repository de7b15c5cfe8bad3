// Unpacks the level and sets out the page.

import { Desk } from "./desk.js";
import { button, byId, html, press } from "./dom.js";
import { unpack } from "./level.js";
import { buildMode } from "./modes/build.js";
import { diagnosticsMode } from "./modes/diagnostics.js";
import { lightMode } from "./modes/light.js";
import { limitsMode } from "./modes/limits.js";
import { treeMode } from "./modes/tree.js";
import { viewMode } from "./modes/view.js";
import { visMode } from "./modes/vis.js";
import { HUES, css } from "./palette.js";

/** @import { Mode } from "./desk.js" */

const MODES = {
  Tree: treeMode,
  Build: buildMode,
  View: viewMode,
  Vis: visMode,
  Light: lightMode,
  Limits: limitsMode,
  Diagnostics: diagnosticsMode,
};

async function main() {
  for (const [name, hue] of Object.entries(HUES))
    document.body.style.setProperty(`--${name}`, css(hue));
  const level = await unpack(byId("level").textContent);
  document.title = `${level.name} · drova`;
  byId("name").textContent = level.name;
  byId("kind").textContent = level.kind;

  const desk = new Desk(level);
  const faults = [level.diagnostics, level.limits.filter(({ used, max }) => used > max)];
  const counts = new Map([
    [diagnosticsMode, faults[0].length],
    [limitsMode, faults[1].length],
  ]);
  const modes = Object.entries(MODES).filter(([, make]) => make !== lightMode || level.lighting);
  /** @type {HTMLElement[]} */
  const tabs = modes.map(([name, make], at) => {
    /** @type {Mode | undefined} */
    let mode;
    const open = () => {
      press(tabs, at);
      desk.open((mode ??= make(desk)));
    };
    const count = counts.get(make);
    return button({}, open, name, ...(count ? [html("b", {}, `${count}`)] : []));
  });
  byId("tabs").append(...tabs);
  if (level.leak?.gap) desk.plan.reveal(level.leak.gap.position);
  tabs.at(level.leak ? -1 : 0)?.click();
}

await main();
