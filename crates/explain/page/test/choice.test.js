// What a click chooses, that every tab has the same choice, and copying its place.

import assert from "node:assert/strict";
import { COLUMN, CORRIDOR, EAST_ARM, NORTH_ARM, STOREYS } from "./levels.js";
import { assertNear, given, isMostly, numbersIn, testPage } from "./reader.js";

/** From the map's own lumps: each linedef that was split, and the ends of its segs. */
const SPLIT = given("split");

const between = ([from, to], share) => from.map((at, axis) => at + (to[axis] - at) * share);

testPage(
  "a split wall leads to its cutter, and shows all its segs",
  "islands.html",
  async (reader) => {
    const length = ([from, to]) => Math.hypot(from[0] - to[0], from[1] - to[1]);
    const walls = SPLIT.filter((it) => it.isSolid && it.segs.every((seg) => length(seg) > 60));
    assert(walls.length > 1);
    for (const { linedef, segs } of walls.slice(0, 3)) {
      await reader.click(between(segs[0], 0.5));
      assert.equal((await reader.texts("#card h2"))[0], `Linedef ${linedef}`);
      assert.equal((await reader.texts("#card header span"))[0], `in ${segs.length} segs`);
      assert((await reader.term("Cut by")).includes(await reader.chosen()));
      assert.equal(await reader.count(`[data-term=Cut] [aria-label="linedef ${linedef}"]`), 1);
      const { red, green, blue } = await reader.colourAt(between(segs.at(-1), 0.6));
      assert(Math.min(red, green, blue) > 240);
    }
  },
);

testPage(
  "the nodes' lists have every split linedef and no other",
  "islands.html",
  async (reader) => {
    await reader.open("Build");
    const listed = await reader.page.evaluate(() => {
      const slider = document.querySelector("[aria-label=Step]");
      return Array.from({ length: slider.max }, (_, step) => {
        slider.value = step + 1;
        slider.dispatchEvent(new Event("input"));
        const links = document.querySelectorAll("[data-term=Cut] [aria-label^=linedef]");
        return [...links].map((link) => Number(link.textContent));
      }).flat();
    });
    assert.deepEqual(new Set(listed), new Set(SPLIT.map(({ linedef }) => linedef)));
  },
);

testPage("a polygon in a node's list leads to its pieces", COLUMN, async (reader) => {
  await reader.press("polygon 7");
  assert.deepEqual(await reader.texts("#card h2"), ["Polygon 7", "Node 0"]);
  assert.match(await reader.term("Cut by"), /^Node 0/);
  await reader.clickOn('[data-term="Held by"] button');
  assert.equal(await reader.term("Holds"), "polygon 7");
});

testPage("a node that is chosen in one tab is chosen in all", COLUMN, async (reader) => {
  const tabs = await reader.texts("#tabs button");
  for (const tab of tabs) await reader.open(tab);
  await reader.open("Tree");
  await reader.press("Node 4");
  for (const tab of tabs) {
    await reader.open(tab);
    assert.equal(await reader.chosen(), "Node 4");
    assert(isMostly("red", await reader.colourAt([8, 11])), tab);
  }
  await reader.open("Build");
  assert.equal(await reader.term("Partitions"), "3 of 12");
  await reader.press("Step back");
  await reader.open("View");
  assert.match(await reader.text("#passage"), /Node 1\b/);
});

testPage("a place that is chosen in one tab is chosen in all", CORRIDOR, async (reader) => {
  await reader.open("View");
  await reader.open("Vis");
  await reader.click(EAST_ARM);
  const leaf = await reader.chosen();
  await reader.open("View");
  assertNear(await reader.dials(), EAST_ARM, 3);
  assert.equal(await reader.chosen(), leaf);

  for (const [tab, arm, other] of [
    ["View", NORTH_ARM, EAST_ARM],
    ["Tree", EAST_ARM, NORTH_ARM],
  ]) {
    await reader.open(tab);
    await reader.click(arm);
    await reader.open("Vis");
    assertNear(await reader.place(), arm, 3);
    assert.equal((await reader.text("#block")).startsWith(`From ${leaf},`), arm === EAST_ARM);
    assert.equal((await reader.colourAt([arm[0] - 30, arm[1] - 30])).opacity, 255);
    assert((await reader.colourAt(other)).opacity < 64);
  }
});

testPage("places are copied as coordinates, and the eye as arguments", STOREYS, async (reader) => {
  await reader.click([-200, 200]);
  const pasted = await reader.copy("[data-term=Place]");
  assert.match(pasted, /^-\d+ \d+ 288$/);
  assertNear(numbersIn(pasted), [-200, 200], 3);
  await reader.open("Diagnostics");
  assert.equal(await reader.copy(".diagnostic"), "8 0 -127");
  await reader.open("View");
  await reader.set({ x: 1, y: -2, z: 3, yaw: 40 });
  assert.equal(await reader.copy(".dials"), "--eye 1,-2,3 --look 40,0 --fov 90");

  const offered = await reader.page.evaluate(async () => {
    Object.defineProperty(navigator, "clipboard", { value: undefined });
    return new Promise((resolve) => {
      window.prompt = (_, text) => resolve(text);
      document.querySelector("[data-term=Place] .copy").click();
    });
  });
  assert.equal(offered, "1 -2 3");
});

testPage("a mesh's places are in its own axes", "cube.drova.html", async (reader) => {
  const pixel = await reader.middle();
  await reader.page.mouse.click(...pixel);
  const [x, y, z] = await reader.place();
  assertNear([x, z], [2.5, 3], 0.05);
  assertNear(await reader.pointAt(pixel), [x, z], 0.05);
  assert(y > 3 && y <= 4);
});
