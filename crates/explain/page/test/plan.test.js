// Getting about: by the pointer, by the keys, and in a small window.

import assert from "node:assert/strict";
import { COLUMN, CORRIDOR, EAST_ARM, STOREYS } from "./levels.js";
import { assertNear, numbersIn, testPage } from "./reader.js";

const SMALL_WINDOW = { width: 1024, height: 640 };

testPage("the plan pans, zooms about the pointer and fits again", COLUMN, async (reader) => {
  const home = await reader.pixelOf([4, 4]);
  const moved = [home[0] + 60, home[1] - 40];
  await reader.drag(home, moved);
  assertNear(await reader.pointAt(moved), [4, 4], 0.05);
  assert((await reader.colourAt([4, 6])).opacity > 200);

  const before = await reader.pixelOf([5, 4]);
  await reader.page.mouse.move(...moved);
  await reader.page.mouse.wheel({ deltaY: -300 });
  while ((await reader.pixelOf([5, 4]))[0] === before[0]) await reader.painted();
  assertNear(await reader.pixelOf([4, 4]), moved, 2);
  assertNear(await reader.pixelOf([5, 4]), [2 * before[0] - moved[0], moved[1]], 3);
  await reader.press("Fit");
  assertNear(await reader.pixelOf([4, 4]), home, 1);
});

testPage("the height slice leaves out a floor that is below it", CORRIDOR, async (reader) => {
  await reader.open("Diagnostics");
  assert.equal((await reader.colourAt(EAST_ARM, "#ground")).opacity, 255);
  await reader.set({ Lowest: 0.5 });
  assert.equal(await reader.text("#heights"), "64 to 128");
  assert.equal((await reader.colourAt(EAST_ARM, "#ground")).opacity, 0);
});

/** Those controls and read-outs that no scrolling up or down brings wholly into view. */
function outOfReach() {
  const isInReach = (element) => {
    element.scrollIntoView({ block: "nearest" });
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const frame = element.closest("aside, main, #masthead");
    const around = frame.getBoundingClientRect();
    const hasSlid = [frame, ...frame.children, document.documentElement].some(
      (it) => it.scrollLeft,
    );
    const isAcross = left >= around.left && right <= Math.min(around.right, innerWidth);
    return isAcross && !hasSlid && top >= -1 && bottom <= innerHeight + 1;
  };
  const all = [...document.querySelectorAll("button, input, summary, output, dd")];
  return all.filter((it) => it.checkVisibility() && !isInReach(it)).map((it) => it.outerHTML);
}

testPage(
  "all is in reach in a window 1,024 pixels wide",
  STOREYS,
  async (reader) => {
    await reader.click([-200, 200]);
    for (const tab of await reader.texts("#tabs button")) {
      await reader.open(tab);
      assert.deepEqual(await reader.page.evaluate(outOfReach), [], tab);
    }
    const slider = await reader.page.$eval("#highest", (it) => it.offsetWidth);
    assert(slider >= 70, `${slider}`);
  },
  SMALL_WINDOW,
);

testPage(
  "the keyboard alone opens a tab, pans, zooms, picks and follows links",
  COLUMN,
  async (reader) => {
    const hasFocus = (selector, text = "") =>
      reader.page.evaluate(
        (it, words) =>
          document.activeElement.matches(it) && document.activeElement.textContent.includes(words),
        selector,
        text,
      );
    const tabTo = async (...wanted) => {
      for (let presses = 0; !(await hasFocus(...wanted)); presses++) {
        assert(presses < 40, `Tab does not reach ${wanted}`);
        await reader.keys("Tab");
      }
    };
    const aim = async (...keys) => {
      await reader.keys(...keys);
      return numbersIn(await reader.text("#pointer"));
    };
    await tabTo("#tabs button", "Limits");
    await reader.keys("Enter");
    assert.equal(await reader.text("#panel h2"), "Limits");

    await tabTo("#plan");
    const [east] = await aim("ArrowRight");
    const stride = east - 6;
    assert(stride > 1);
    assertNear(await aim("ArrowUp", "ArrowLeft"), [6, 6 + stride], 0.02);
    assertNear(await aim("+", "ArrowDown"), [6, 6 + stride / 2], 0.02);
    assertNear(await aim("-", "-", "ArrowDown"), [6, 6 - 1.5 * stride], 0.03);
    assertNear(await aim("0"), [6, 6], 0);
    await reader.page.keyboard.down("Shift");
    for (let y = 6; y < 7.93;) [, y] = await aim("ArrowUp");
    await reader.page.keyboard.up("Shift");
    await reader.keys("Enter");
    assert.equal(await reader.chosen(), "Node 7");

    await tabTo("#diagram");
    await reader.keys("ArrowUp");
    assert.equal(await reader.chosen(), "Node 4");
    await tabTo("#card .link", "Node 0");
    await reader.keys("Enter");
    assert.equal(await reader.chosen(), "Node 0");
    assert(await hasFocus("#card button"));
  },
  SMALL_WINDOW,
);
