// The Light tab. A light gives a floor 128 below it half of its value less that distance.

import assert from "node:assert/strict";
import { CORRIDOR, LOWER_STOREY, STOREYS } from "./levels.js";
import { assertNear, given, isMostly, numbersIn, testPage } from "./reader.js";

const [LIT, DARK] = [
  [-100, 40],
  [150, -100],
];

testPage("a level without lightmaps has no Light tab", CORRIDOR, async (reader) => {
  assert(!(await reader.texts("#tabs button")).includes("Light"));
});

testPage("the dark half of a room is blue, and is listed", STOREYS, async (reader) => {
  await reader.open("Light");
  await reader.set({ Lowest: 0.5 });
  const heights = (await reader.texts("#places .copy")).map((place) => numbersIn(place)[2]);
  assert.deepEqual(new Set(heights), new Set([288]));
  await reader.set({ Lowest: 0, Highest: LOWER_STOREY });
  const [share] = numbersIn(await reader.term("Floor that is dark"));
  assert(share >= 48 && share < 70, `${share}`);
  const [dark, near, far] = [
    await reader.colourAt(DARK),
    await reader.colourAt([-128, 20]),
    await reader.colourAt([-128, 120]),
  ];
  assert(dark.blue > 2 * dark.red && isMostly("red", near) && near.red > far.red + 15);

  await reader.clickOn("#places .link");
  const [x, , z] = await reader.place();
  assert(x > 16 && z === -256);
  assert.match(await reader.text("#reach"), /mean level of 0\. No light reaches it directly/);
});

testPage(
  "a face lists the lights that reach it, and a light its faces",
  STOREYS,
  async (reader) => {
    await reader.open("Light");
    await reader.set({ Highest: LOWER_STOREY });
    await reader.click(LIT);
    assert.match(await reader.text("#reach"), /2 lights reach it directly/);
    const [strong, weak] = (await reader.texts("#reaching li")).map(numbersIn);
    assertNear(strong.splice(1, 1), [86], 2);
    assertNear(weak.splice(1, 1), [36], 2);
    assert.deepEqual(strong, [3, -128, 0, -127]);
    assert.deepEqual(weak, [4, -128, 80, -127]);

    await reader.clickOn("#reaching .link");
    assert.match(await reader.text("#reach"), /^Entity 3 \(light\) reaches \d+ faces/);
    await reader.press("Fit");
    assert.equal((await reader.colourAt(LIT)).opacity, 255);
    assert.equal((await reader.colourAt(DARK)).opacity, 0);

    await reader.set({ Highest: 1 });
    await reader.click([-200, 200]);
    await reader.press("ceiling at 800");
    assert.equal((await reader.place())[2], 800);
    assert.match(await reader.text("#reaching"), /^Entity 5 \(light\): up to \d+/);
  },
);

testPage("the costly lights are those that a build names", STOREYS, async (reader) => {
  await reader.open("Light");
  await reader.press("Costly lights");
  const listed = (await reader.texts("#places li")).map(numbersIn);
  assert.equal(listed.length, given("costs").length);
  given("costs").forEach(({ share, entity, position }, rank) =>
    assertNear(listed[rank], [entity, 100 * share, ...position], 0.06),
  );
});
