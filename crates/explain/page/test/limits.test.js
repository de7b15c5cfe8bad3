// The Limits tab.

import assert from "node:assert/strict";
import { COLUMN } from "./levels.js";
import { assertNear, given, isMostly, numbersIn, testPage } from "./reader.js";

/** A room that reaches 2,000 each way, with rings of floor around its middle. */
const RINGS = "rings.html";

const worstFor = (limit) => given("views").find(({ name }) => name === limit);

testPage("a limit leads to the place that uses most of it", COLUMN, async (reader) => {
  await reader.open("Limits");
  assert.equal(await reader.text(".limit.broken small"), "4 of 3");
  const [busy, idle] = [await reader.colourAt([10.2, 2.2]), await reader.colourAt([2.2, 2.2])];
  assert(busy.opacity > idle.opacity);
  assert.equal(await reader.copy("#places"), "10.5 2.5 0");
  await reader.press("75% around");
  assertNear(await reader.pointAt(await reader.middle()), [10.5, 2.5], 0.1);
});

testPage("each limit of a map has its own places", "garden.wad.html", async (reader) => {
  await reader.open("Limits");
  await reader.clickOn(".limit", /^segs/);
  assert.equal(await reader.count('.limit[aria-pressed="true"] + * li'), 5);
});

testPage(
  "the worst view has its count, place and direction, and sets the eye",
  RINGS,
  async (reader) => {
    for (const limit of ["visplanes", "drawsegs", "solid segs"]) {
      await reader.open("Limits");
      await reader.clickOn(".limit", new RegExp(`^${limit}`));
      const [count, yaw, ...place] = numbersIn(await reader.text("#places li:first-child"));
      const { used, position, yaw: wanted } = worstFor(limit);
      assert.deepEqual([count, yaw, place], [used, wanted, position]);
      await reader.clickOn("#places .link");
      assert.match(
        await reader.text("#view"),
        new RegExp(`^As the map starts, facing ${yaw}°: ${count} ${limit}`),
      );
      assert.equal(await reader.copy("#view"), `--eye ${place} --look ${yaw},0`);
      await reader.open("View");
      assert.deepEqual(await reader.dials(), [...place, yaw, 0, 90]);
    }
  },
);

testPage(
  "each limit on a view has its own heat map, and a click finds a view",
  RINGS,
  async (reader) => {
    const corner = [-1900, 1900];
    await reader.open("Limits");
    await reader.clickOn(".limit", /^solid segs/);
    const cool = await reader.colourAt(corner);
    assert(isMostly("blue", cool));
    await reader.clickOn(".limit", /^visplanes/);
    assert.notDeepEqual(await reader.colourAt(corner), cool);
    assert(isMostly("red", await reader.colourAt([30, 20])));

    await reader.click(corner);
    assertNear(await reader.place(), corner, 120);
    const [, count] = numbersIn(await reader.text("#view"));
    assert(count > 0 && count < worstFor("visplanes").used);
  },
);

testPage("an overflow is a diagnostic, which sets the eye too", RINGS, async (reader) => {
  const { used, position, yaw } = worstFor("visplanes");
  await reader.open("Diagnostics");
  await reader.clickOn(".diagnostic button", new RegExp(`vanilla-overflow.* ${used} visplanes`));
  await reader.open("View");
  assert.deepEqual(await reader.dials(), [...position, yaw, 0, 90]);
});
