// Works a page as its reader would. `crates/drova/tests/all/explain/browser.rs` writes the pages,
// and runs these tests in their folder.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PATIENCE_MS, WINDOW, browser } from "./browser.js";

const page = await browser.newPage();
const [complaints, requests] = [[], []];
page.setDefaultTimeout(PATIENCE_MS);
page.on("console", (message) => complaints.push(message.text()));
page.on("pageerror", (error) => complaints.push(error.stack));
page.on("request", (request) => requests.push(request.url()));
after(() => browser.close());

/** A test of one file, which also fails if that writes to the console or asks for any other. */
export function testPage(title, file, body, window = WINDOW) {
  test(title, async () => {
    const [address, reader] = [pathToFileURL(file).href, new Reader()];
    if (page.viewport().width !== window.width) await page.setViewport(window);
    try {
      await page.goto(address);
      if (file.endsWith(".html")) await reader.painted();
      await body(reader);
    } finally {
      const others = requests
        .splice(0)
        .filter((url) => url !== address && !url.startsWith("data:"));
      assert.deepEqual([...complaints.splice(0), ...others], []);
    }
  });
}

/** What the tests in Rust found out for those here. */
export const given = (name) => JSON.parse(readFileSync(`${name}.json`));

export function assertNear(found, wanted, slack) {
  const off = Math.hypot(...wanted.map((at, axis) => at - found[axis]));
  assert(off <= slack, `${found} is not ${wanted}`);
}

/** Whether a colour has more of one channel than of either other. */
export function isMostly(channel, { red, green, blue, opacity }) {
  return opacity > 0 && { red, green, blue }[channel] === Math.max(red, green, blue);
}

export const numbersIn = (text) => text.match(/-?\d[\d.]*/g).map(Number);

class Reader {
  page = page;

  /** Waits for the plan, unless the script has failed and it will never come. */
  async painted() {
    const isPainted = async () => {
      await new Promise(requestAnimationFrame);
      return document.querySelector("#plan").ariaBusy === "false";
    };
    while (!(await page.evaluate(isPainted))) assert.deepEqual(complaints, []);
  }

  /** Clicks the first of some elements whose name fits a pattern. Nothing may cover it. */
  async clickOn(selector, pattern = /^/) {
    const find = (elements, source) => {
      const fits = (it) => new RegExp(source).test(it.getAttribute("aria-label") ?? it.textContent);
      const element = elements.find(fits);
      if (!element) return null;
      element.scrollIntoView({ block: "nearest", inline: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      const middle = [x + width / 2, y + height / 2];
      return element.contains(document.elementFromPoint(...middle)) ? middle : null;
    };
    const all = `(${find})([...document.querySelectorAll(${JSON.stringify(selector)})], ${JSON.stringify(pattern.source)})`;
    const pixel = await page.evaluate(all);
    assert(pixel, `no ${selector} like ${pattern} is in reach`);
    await page.mouse.click(...pixel);
  }

  open(tab) {
    return this.clickOn("#tabs button", new RegExp(`^${tab}`));
  }

  /** The button that has just this name. */
  press(name, within = "body") {
    return this.clickOn(`${within} :is(button, [role=button])`, new RegExp(`^${name}$`));
  }

  async keys(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }

  texts(selector) {
    const read = (chosen) => [...document.querySelectorAll(chosen)].map((it) => it.textContent);
    return page.evaluate(read, selector);
  }

  async count(selector) {
    return (await this.texts(selector)).length;
  }

  async text(selector) {
    const texts = await this.texts(selector);
    assert.equal(texts.length, 1, selector);
    return texts[0];
  }

  /** The value beside a term, in the panel or on the card. */
  term(term) {
    return this.text(`[data-term="${term}"]`);
  }

  /** The name of the subtree that is chosen in the diagram, which the card must have too. */
  async chosen() {
    const name = await this.text(".chosen .body title");
    assert.equal(name.split(":")[0], (await this.texts("#card h2")).at(-1));
    return name.split(":")[0];
  }

  async place() {
    return numbersIn(await this.term("Place"));
  }

  /** Sets sliders and dials, by their labels. */
  async set(values) {
    const set = (labelled) => {
      for (const input of document.querySelectorAll("input")) {
        const label = input.ariaLabel ?? input.parentElement.textContent;
        if (!(label in labelled)) continue;
        input.value = labelled[label];
        input.dispatchEvent(new Event(input.type === "range" ? "input" : "change"));
        delete labelled[label];
      }
      return Object.keys(labelled);
    };
    assert.deepEqual(await page.evaluate(set, values), []);
  }

  toggle(label) {
    return this.clickOn("input", new RegExp(label));
  }

  /** The eye's x, y, z, yaw, pitch and width. */
  dials() {
    const read = () => [...document.querySelectorAll(".dials input")].map((it) => +it.value);
    return page.evaluate(read);
  }

  /** The numbers of the pieces that are drawn, back to front. */
  async order() {
    if (await this.count("#panel details:not([open])")) await this.clickOn("#panel summary");
    await page.waitForFunction(() => document.querySelector("#order").textContent);
    return numbersIn(await this.text("#order"));
  }

  /** The pixel at the middle of the plan. */
  middle() {
    return page.evaluate(() => {
      const { x, y, width, height } = document.querySelector("#plan").getBoundingClientRect();
      return [x + width / 2, y + height / 2].map(Math.round);
    });
  }

  /** The point of the level under a pixel, as the plan reads it out. */
  async pointAt([x, y]) {
    await page.mouse.move(x, y);
    return numbersIn(await this.text("#pointer"));
  }

  async pixelOf([x, y]) {
    const [[across, down], span] = [await this.middle(), 400];
    const [west, north] = await this.pointAt([across - span / 2, down]);
    const [east] = await this.pointAt([across + span / 2, down]);
    const scale = span / (east - west);
    return [across - span / 2 + (x - west) * scale, down + (north - y) * scale].map(Math.round);
  }

  async click(point) {
    await page.mouse.click(...(await this.pixelOf(point)));
  }

  /** From one pixel to another. */
  async drag(from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up();
  }

  /** What is painted at a point of the level. */
  async colourAt(point, canvas = "#marks") {
    const read = (selector, [x, y]) => {
      const element = document.querySelector(selector);
      const { left, top } = element.getBoundingClientRect();
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(element, Math.round(left - x), Math.round(top - y));
      const [red, green, blue, opacity] = copy.getImageData(0, 0, 1, 1).data;
      return { red, green, blue, opacity };
    };
    const pixel = await this.pixelOf(point);
    await this.painted();
    return page.evaluate(read, canvas, pixel);
  }

  /** Clicks something that copies, and pastes into a field that is not the page's own. */
  async copy(selector) {
    await this.clickOn(`${selector} .copy`);
    await page.waitForFunction((it) => document.querySelector(`${it} .copied`), {}, selector);
    await page.evaluate(() =>
      document.body.appendChild(document.createElement("textarea")).focus(),
    );
    await page.keyboard.down("Control");
    await page.keyboard.press("v");
    await page.keyboard.up("Control");
    await page.waitForFunction(() => document.querySelector("textarea").value);
    return page.evaluate(() => document.body.removeChild(document.querySelector("textarea")).value);
  }
}
