// The Vis tab.

import assert from "node:assert/strict";
import { CORRIDOR, EAST_ARM, LOWER_STOREY, NORTH_ARM, STOREYS } from "./levels.js";
import { given, isMostly, numbersIn, testPage } from "./reader.js";

/** Chooses each leaf in the diagram, and gives its name, its contents and what is said of it. */
function visitLeaves() {
  const click = (element) => element.dispatchEvent(new Event("click"));
  for (let fold; (fold = document.querySelector("[aria-label^=Unfold]"));) click(fold);
  const leaves = [...document.querySelectorAll("#diagram [aria-label^=Leaf]")];
  return leaves.map((leaf) => {
    click(leaf);
    const contents = document.querySelector("[data-term=Contents]")?.textContent;
    const said = document.querySelector("#block").textContent;
    return { name: leaf.getAttribute("aria-label"), contents, said };
  });
}

testPage("the corner is hottest, and a leaf lights up its vis block", CORRIDOR, async (reader) => {
  const corner = [40, 40];
  await reader.open("Vis");
  assert.equal(await reader.term("At worst"), `${given("survey").worst}`);
  assert(isMostly("red", await reader.colourAt(corner)));
  assert(isMostly("blue", await reader.colourAt(EAST_ARM)));
  await reader.click(EAST_ARM);
  assert.match(await reader.text("#block"), /^From Leaf \d+, \d+ faces are in view/);
  assert(isMostly("red", await reader.colourAt(corner)));
  assert.equal((await reader.colourAt(NORTH_ARM)).opacity, 0);
  await reader.press("The worst place");
  assert.equal((await reader.colourAt(NORTH_ARM)).opacity, 255);
  await reader.press("Heat map");
  assert(isMostly("blue", await reader.colourAt(EAST_ARM)));
});

testPage("a sliver of a leaf is not the worst place", "slivers.html", async (reader) => {
  await reader.open("Vis");
  assert.equal(await reader.term("At worst"), `${given("slivers").worst}`);
});

testPage("the worst place is within Height, and has coordinates", STOREYS, async (reader) => {
  await reader.open("Vis");
  const worst = async () => {
    await reader.press("The worst place");
    const [faces, place] = [await reader.term("At worst"), await reader.place()];
    assert.match(await reader.text("#block"), new RegExp(` ${faces} faces`));
    assert.deepEqual(numbersIn(await reader.copy('[data-term="Where that is"]')), place);
    return { faces: Number(faces), height: place[2] };
  };
  const upper = await worst();
  await reader.set({ Highest: LOWER_STOREY });
  const lower = await worst();
  assert.deepEqual([upper.height, lower.height], [288, -256]);
  assert(lower.faces < upper.faces);
  await reader.set({ Lowest: 0.2 });
  assert.match(await reader.text("#panel .stack"), /no floor to stand on at this height/);
});

for (const [page, ofFloor, ofAir] of [
  [CORRIDOR, /^From Leaf \d+, \d+ faces/, /^From /],
  ["unvised.html", /^From Leaf \d+, about \d+ faces/, /^From |no floor of its own/],
  ["setless.html", /^Leaf \d+ has no visible set, so nothing is culled/, /no visible set/],
]) {
  testPage(`what is said of each leaf of ${page} is true`, page, async (reader) => {
    await reader.open("Vis");
    await reader.click(EAST_ARM);
    const said = await reader.text("#block");
    assert.match(said, ofFloor);
    const leaves = await reader.page.evaluate(visitLeaves);
    const own = leaves.find(({ name }) => numbersIn(name)[0] === numbersIn(said)[0]);
    assert.equal(own.contents, "air");
    assert.match(own.said, ofFloor);
    for (const leaf of leaves)
      assert.match(leaf.said, leaf.contents === "air" ? ofAir : /is solid/);
    assert(leaves.some(({ contents }) => contents === "solid"));
  });
}

testPage("every leaf of a Doom map has an estimate", "islands.html", async (reader) => {
  await reader.open("Vis");
  assert.match(await reader.text("#panel .note"), /estimates/);
  await reader.press("The worst place");
  assert.match(await reader.text("#block"), new RegExp(` ${await reader.term("At worst")} faces`));
  const leaves = await reader.page.evaluate(visitLeaves);
  assert(leaves.length > 20);
  for (const { name, said } of leaves) assert.match(said, new RegExp(`^From ${name}, about \\d+ `));
});

testPage("a click outside the level says nothing of any leaf", "islands.html", async (reader) => {
  await reader.open("Vis");
  await reader.press("The worst place");
  await reader.page.focus("#plan");
  await reader.keys(..."0------");
  const [across, down] = await reader.middle();
  await reader.page.mouse.click(across + 250, down);
  assert.match(await reader.text("#block"), /^Click a floor/);
});
