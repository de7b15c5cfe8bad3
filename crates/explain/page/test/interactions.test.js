// The column is a room from 0 to 12 around a pillar from 4 to 8, split on its walls in turn. The
// corridor is an L, 128 wide, whose arms run 768 east and north from the origin.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { testPage } from "./reader.js";

const [COLUMN, CORRIDOR] = ["column.html", "corridor.bsp.html"];
const [EAST_ARM, NORTH_ARM] = [
  [700, 64],
  [64, 700],
];
const MARKUP = readFileSync("markup.txt", "utf8");

function assertNear(found, wanted, slack) {
  assert(
    Math.hypot(...found.map((at, axis) => at - wanted[axis])) <= slack,
    `${found} is not ${wanted}`,
  );
}

/** Whether a colour has more of one channel than of either other. */
function isMostly(channel, { red, green, blue, opacity }) {
  return opacity > 0 && { red, green, blue }[channel] === Math.max(red, green, blue);
}

testPage("the plan pans, zooms about the pointer and fits again", COLUMN, async (reader) => {
  const home = await reader.pixelOf([4, 4]);
  const moved = [home[0] + 60, home[1] - 40];
  await reader.drag(home, moved);
  assertNear(await reader.pointAt(moved), [4, 4], 0.05);
  assert((await reader.colourAt([4, 6])).opacity > 200);

  const before = await reader.pixelOf([5, 4]);
  await reader.page.mouse.move(...moved);
  await reader.page.mouse.wheel(0, -300);
  await reader.page.evaluate(() => new Promise(requestAnimationFrame));
  assertNear(await reader.pixelOf([4, 4]), moved, 2);
  assertNear(await reader.pixelOf([5, 4]), [2 * before[0] - moved[0], moved[1]], 3);
  await reader.press("Fit");
  assertNear(await reader.pixelOf([4, 4]), home, 1);
});

testPage("the height slice leaves out a floor that is below it", CORRIDOR, async (reader) => {
  await reader.open("Diagnostics");
  assert.equal((await reader.colourAt(EAST_ARM, "#ground")).opacity, 255);
  await reader.field("Lowest").fill("0.5");
  assert.equal(await reader.text("#heights"), "64 to 128");
  assert.equal((await reader.colourAt(EAST_ARM, "#ground")).opacity, 0);
});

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
  await reader.page.keyboard.press("ArrowUp");
  assert.equal(await reader.text("#card h2"), "Node 0");
});

testPage("the diagram folds, and opens to what is picked on the plan", COLUMN, async (reader) => {
  await reader.press("Fold Node 4");
  assert(!(await reader.has("Node 7")));
  await reader.press("Unfold Node 4");
  assert(await reader.has("Node 7"));
  await reader.press("Fold Node 0");
  await reader.click([6, 8]);
  assert.equal(await reader.term("Holds"), "polygon 2");
  assert.equal(await reader.page.locator(".chosen .body").getAttribute("aria-label"), "Node 7");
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
  assert.equal(await reader.page.locator(".subtree:not(.faint) .body circle").count(), 3);
  await reader.field("Step").fill("10");
  await reader.press("Play");
  await reader.page.locator('[data-term="Partitions"]', { hasText: "12 of 12" }).waitFor();
  assert.equal(await reader.term("Regions to divide"), "0");
});

testPage("the eye and its cone are dragged, and the walk follows", COLUMN, async (reader) => {
  await reader.open("View");
  const eye = await reader.pixelOf([2, 2]);
  await reader.drag(await reader.pixelOf([6, 6]), eye);
  assertNear([await reader.dial("x"), await reader.dial("y")], [2, 2], 0.05);
  assert.match(await reader.text("#passage"), /in front of Node 0, so its back comes first/);
  assert.equal(await reader.text('[aria-label="Node 4"] text'), "1");
  assert.equal(await reader.text('[aria-label="Node 1"] text'), "2");

  await reader.drag([eye[0] + 84, eye[1]], [eye[0], eye[1] + 84]);
  assertNear([await reader.dial("yaw")], [-90], 2);
  await reader.drag([eye[0] + 59, eye[1] + 59], [eye[0] + 42, eye[1] + 73]);
  assertNear([await reader.dial("width")], [60], 4);
  assert.match(await reader.text("#passage"), /looks away from it, so only its front is walked/);
  assert.equal(await reader.text("#drawn-count"), "2");
  assert.equal(await reader.text("#cone-count"), "10");
  await reader.press("Node 7");
  assert.match(await reader.text("#passage"), /Node 7 is skipped along with Node 4/);

  await reader.field("Outside the cone").uncheck();
  assert.equal(await reader.text("#facing-count"), "2");
  assert.equal((await reader.order()).length, 10);
  await reader.field("Facing away").uncheck();
  assert.equal((await reader.order()).length, 12);

  const picture = () => reader.page.locator("#preview").evaluate((canvas) => canvas.toDataURL());
  const whole = await picture();
  await reader.field("Step").fill("0");
  assert.notEqual(await picture(), whole);
});

testPage("the visible set hides the other arm", CORRIDOR, async (reader) => {
  await reader.open("View");
  await reader.click(EAST_ARM);
  await reader.field("Outside the cone").uncheck();
  assert(Number(await reader.text("#set-count")) > 0);
  assert(isMostly("blue", await reader.colourAt(NORTH_ARM)));
  await reader.field("Not in the visible set").uncheck();
  assert.equal(await reader.text("#set-count"), "0");
  assert(isMostly("red", await reader.colourAt(NORTH_ARM)));
});

testPage("the corner is hottest, and a leaf lights up its vis block", CORRIDOR, async (reader) => {
  const corner = [40, 40];
  await reader.open("Vis");
  assert.equal(await reader.term("At worst"), `${JSON.parse(readFileSync("survey.json")).worst}`);
  assert(isMostly("red", await reader.colourAt(corner)));
  assert(isMostly("blue", await reader.colourAt(EAST_ARM)));
  await reader.click(EAST_ARM);
  assert.match(await reader.text("#block"), /^From Leaf \d+, \d+ faces are in view/);
  assert(isMostly("red", await reader.colourAt(corner)));
  assert.equal((await reader.colourAt(NORTH_ARM)).opacity, 0);
  await reader.press("The worst place");
  assert.equal((await reader.colourAt(NORTH_ARM)).opacity, 255);
});

testPage("a level without visible sets has estimates", "vanilla.html", async (reader) => {
  await reader.open("Vis");
  assert.match(await reader.text("#panel .note"), /estimates/);
  await reader.press("The worst place");
  assert.match(await reader.text("#block"), new RegExp(` ${await reader.term("At worst")} faces`));
  await reader.open("Limits");
  await reader.page.getByRole("button", { name: /^segs/ }).click();
  assert.equal(await reader.page.locator('.limit[aria-pressed="true"] + #places li').count(), 5);
  await reader.page.getByRole("button", { name: /^visplanes/ }).click();
  assert.match(await reader.text("#places li:first-child"), /% around /);
});

testPage("a limit leads to the place that uses most of it", COLUMN, async (reader) => {
  await reader.open("Limits");
  assert.equal(await reader.text(".limit.broken small"), "4 of 3");
  assert(
    (await reader.colourAt([10.2, 2.2])).opacity > (await reader.colourAt([2.2, 2.2])).opacity,
  );
  await reader.press("75% around 10.5, 2.5, 0");
  assertNear(await reader.pointAt([664, 430]), [10.5, 2.5], 0.1);
});

testPage("a leaking map opens on its leak, which leads to the gap", "leak.html", async (reader) => {
  const leak = reader.page.locator(".diagnostic.grave");
  assert.match(await leak.textContent(), /the <\/script><img> on line \d+ .* 0.5 units wide/);
  assert.match(await leak.locator("small").textContent(), /^script><img>\.map · line/);
  assert.equal(await reader.text("h1"), "script><img>");
  assert.equal(await reader.page.locator("img").count(), 0);
  assert.equal((await reader.colourAt([-180, -180])).opacity, 255);
  assert(isMostly("red", await reader.colourAt([264, 115])));
  await leak.click();
  assertNear(await reader.pointAt([664, 430]), [264, 100], 10);
});

testPage("markup stays text in the page", COLUMN, async (reader) => {
  await reader.open("Diagnostics");
  await reader.click([2, 9]);
  const pinned = ["strong", "span"].map((part) => `.diagnostic[aria-pressed="true"] ${part}`);
  for (const part of ["h1", "#kind", ...pinned]) assert.equal(await reader.text(part), MARKUP);
  assert.equal(await reader.text(".diagnostic small"), `${MARKUP} · at 2, 9, 0`);
  assert.equal(await reader.page.title(), `${MARKUP} · drova`);
  await reader.open("Limits");
  assert.equal(await reader.text("#panel h3"), `Of ${MARKUP}`);
  assert.equal(await reader.page.locator("img").count(), 0);
});

testPage("markup stays text in the figure", "column.svg", async (reader) => {
  assert.equal((await reader.text("svg > title")).trim(), MARKUP);
  assert.equal(await reader.page.locator("img, script, parsererror").count(), 0);
});
