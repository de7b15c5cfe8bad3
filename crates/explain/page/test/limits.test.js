// The Limits tab.

import assert from "node:assert/strict";
import { COLUMN } from "./levels.js";
import { assertNear, testPage } from "./reader.js";

testPage("a limit leads to the place that uses most of it", COLUMN, async (reader) => {
  await reader.open("Limits");
  assert.equal(await reader.text(".limit.broken small"), "4 of 3");
  const [busy, idle] = [await reader.colourAt([10.2, 2.2]), await reader.colourAt([2.2, 2.2])];
  assert(busy.opacity > idle.opacity);
  assert.equal(await reader.copy("#places"), "10.5 2.5 0");
  await reader.press("75% around");
  assertNear(await reader.pointAt(await reader.middle()), [10.5, 2.5], 0.1);
});

testPage("each limit of a map has its own places", "vanilla.html", async (reader) => {
  await reader.open("Limits");
  await reader.clickOn(".limit", /^segs/);
  assert.equal(await reader.count('.limit[aria-pressed="true"] + * li'), 5);
});
