// The Tree, Build, View and Diagnostics tabs.

import assert from "node:assert/strict";
import { COLUMN, CORRIDOR, EAST_ARM, NORTH_ARM, STOREYS } from "./levels.js";
import { assertNear, given, isMostly, testPage } from "./reader.js";

const MARKUP = given("markup");

testPage("a node shows its plane, its sides and its cuts", COLUMN, async (reader) => {
  await reader.open("Tree");
  assert.deepEqual([await reader.term("Nodes"), await reader.term("Greatest depth")], ["12", "5"]);
  assert.equal(await reader.term("Plane"), "y < 4 is in front");
  assert.equal(await reader.term("Front"), "Node 1, 3 pieces");
  assert.equal(await reader.term("Back"), "Node 4, 8 pieces");
  assert.equal(await reader.term("Cut"), "polygons 5, 7");
  assert(isMostly("green", await reader.colourAt([12, 2])));
  assert(isMostly("blue", await reader.colourAt([12, 9])));
  assert(isMostly("red", await reader.colourAt([12, 4])));

  await reader.press("Node 4");
  assert.equal(await reader.term("Plane"), "x > 8 is in front");
  assert.equal(await reader.term("Cut"), "polygon 6");
  assert.equal((await reader.colourAt([12, 2])).opacity, 0);
  await reader.keys("ArrowUp");
  assert.equal(await reader.chosen(), "Node 0");
});

testPage("the diagram folds, and opens to what is picked on the plan", COLUMN, async (reader) => {
  await reader.press("Fold Node 4");
  assert.equal(await reader.count('[aria-label="Node 7"]'), 0);
  await reader.press("Unfold Node 4");
  assert.equal(await reader.count('[aria-label="Node 7"]'), 1);
  await reader.press("Fold Node 0");
  await reader.click([6, 8]);
  assert.equal(await reader.term("Holds"), "polygon 2");
  assert.equal(await reader.chosen(), "Node 7");
});

testPage("the build goes one partition at a time", COLUMN, async (reader) => {
  const state = async () => [
    await reader.term("Partitions"),
    await reader.term("Pieces in their place"),
  ];
  await reader.open("Build");
  await reader.press("Step back");
  assert.deepEqual(await state(), ["0 of 12", "0 of 12"]);
  assert.equal((await reader.colourAt([2, 4])).opacity, 0);
  await reader.press("Step on");
  assert.deepEqual(await state(), ["1 of 12", "1 of 12"]);
  assert(isMostly("red", await reader.colourAt([2, 4])));
  await reader.press("Node 4");
  assert.deepEqual(await state(), ["3 of 12", "3 of 12"]);
  assert.equal(await reader.count(".subtree:not(.faint) .body circle"), 3);
  await reader.set({ Step: 10 });
  await reader.press("Play");
  while ((await reader.term("Partitions")) !== "12 of 12") await reader.painted();
  assert.equal(await reader.term("Regions to divide"), "0");
});

testPage("the eye and its cone are dragged, and the walk follows", COLUMN, async (reader) => {
  await reader.open("View");
  const eye = await reader.pixelOf([2, 2]);
  await reader.drag(await reader.pixelOf([6, 6]), eye);
  assertNear(await reader.dials(), [2, 2], 0.05);
  assert.match(await reader.text("#passage"), /in front of Node 0, so its back comes first/);
  assert.equal(await reader.text('[aria-label="Node 4"] text'), "1");
  assert.equal(await reader.text('[aria-label="Node 1"] text'), "2");

  await reader.drag([eye[0] + 84, eye[1]], [eye[0], eye[1] + 84]);
  assertNear((await reader.dials()).slice(3), [-90], 2);
  await reader.drag([eye[0] + 59, eye[1] + 59], [eye[0] + 42, eye[1] + 73]);
  assertNear((await reader.dials()).slice(5), [60], 4);
  assert.match(await reader.text("#passage"), /looks away from it, so only its front is walked/);
  assert.equal(await reader.text("#drawn-count"), "2");
  assert.equal(await reader.text("#cone-count"), "10");
  await reader.press("Node 7");
  assert.match(await reader.text("#passage"), /Node 7 is skipped along with Node 4/);

  await reader.toggle("Outside the cone");
  assert.equal(await reader.text("#facing-count"), "2");
  assert.equal((await reader.order()).length, 10);
  await reader.toggle("Facing away");
  assert.equal((await reader.order()).length, 12);

  const picture = () => reader.page.$eval("#preview", (canvas) => canvas.toDataURL());
  const whole = await picture();
  await reader.set({ Step: 0 });
  assert.notEqual(await picture(), whole);
});

testPage("the visible set hides the other arm", CORRIDOR, async (reader) => {
  await reader.open("View");
  await reader.click(EAST_ARM);
  await reader.toggle("Outside the cone");
  assert(Number(await reader.text("#set-count")) > 0);
  assert(isMostly("blue", await reader.colourAt(NORTH_ARM)));
  await reader.toggle("Not in the visible set");
  assert.equal(await reader.text("#set-count"), "0");
  assert(isMostly("red", await reader.colourAt(NORTH_ARM)));
});

testPage(
  "a leaking map opens on its leak, with no roof over the gap",
  "leak.html",
  async (reader) => {
    assert.match(
      await reader.text(".grave span"),
      /the <\/script><img> on line \d+ .* 0.5 units wide/,
    );
    assert.match(await reader.text(".grave small"), /^script><img>\.map · line/);
    assert.equal(await reader.text("h1"), "script><img>");
    assert.equal(await reader.count("img"), 0);
    assert.equal((await reader.colourAt([-180, -180])).opacity, 255);
    assert(isMostly("red", await reader.colourAt([264, 85])));

    // The wall that has the gap shows, and so does the floor beside it.
    const [wall, floor] = [
      await reader.colourAt([256, 60], "#ground"),
      await reader.colourAt([230, 60], "#ground"),
    ];
    assert(wall.red > floor.red + 20 && floor.opacity === 255);
    assert.match(await reader.text("#cutaway:not([hidden])"), /^Cut away from \d\d(\.\d)? up/);
    await reader.clickOn("#cutaway");
    await reader.click([230, 60]);
    assert.equal((await reader.place())[2], -256);
    await reader.clickOn(".grave button");
    assertNear(await reader.pointAt(await reader.middle()), [264, 100], 10);
  },
);

testPage("a storey that hides a diagnostic's place is cut away", STOREYS, async (reader) => {
  const floorInView = async () => {
    await reader.click([-40, -30]);
    return (await reader.place())[2];
  };
  await reader.open("Diagnostics");
  await reader.clickOn(".diagnostic button", /light-in-wall/);
  assert.equal(await floorInView(), -256);
  await reader.clickOn("#cutaway");
  assert.equal(await floorInView(), 288);
});

testPage("a page does not say where its author keeps a WAD", "leak.html", async (reader) => {
  await reader.open("Diagnostics");
  assert.match(await reader.text("#panel"), /cannot read mine\.wad/);
  assert.doesNotMatch(await reader.text("#panel"), /author/);
});

testPage("markup stays text in the page", COLUMN, async (reader) => {
  await reader.open("Diagnostics");
  await reader.click([2, 9]);
  const pinned = ["strong", "span"].map((part) => `.diagnostic [aria-pressed="true"] ${part}`);
  for (const part of ["h1", "#kind", ...pinned]) assert.equal(await reader.text(part), MARKUP);
  assert.equal(await reader.text(".diagnostic footer"), `${MARKUP}2 9 0`);
  assert.equal(await reader.page.title(), `${MARKUP} · drova`);
  await reader.open("Limits");
  assert.equal(await reader.text("#panel h3"), `Of ${MARKUP}`);
  assert.equal(await reader.count("img"), 0);
});

testPage("markup stays text in the figure", "column.svg", async (reader) => {
  assert.equal((await reader.text("svg > title")).trim(), MARKUP);
  assert.equal(await reader.count("img, script, parsererror"), 0);
});
