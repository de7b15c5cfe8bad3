// Works a page as its reader would. `crates/drova/tests/all/explain/browser.rs` writes the pages,
// and runs these tests in their folder.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { browser, context } from "./chromium.js";

after(() => browser.close());

/** A test of one file, which also fails if that writes to the console or asks for any other. */
export function testPage(title, file, body) {
  test(title, async () => {
    const [page, address, complaints] = [await context.newPage(), pathToFileURL(file).href, []];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("request", (request) => request.url() === address || complaints.push(request.url()));
    try {
      await page.goto(address);
      await body(new Reader(page));
    } finally {
      await page.close();
      assert.deepEqual(complaints, []);
    }
  });
}

class Reader {
  constructor(page) {
    this.page = page;
  }

  async open(tab) {
    await this.page.locator("#tabs button", { hasText: tab }).click();
  }

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async has(name) {
    return (await this.page.getByRole("button", { name, exact: true }).count()) > 0;
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  /** The value beside a term, in the panel or on the card. */
  term(term) {
    return this.text(`[data-term="${term}"]`);
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  async setDials(dials) {
    for (const [name, value] of Object.entries(dials)) {
      await this.field(name).fill(`${value}`);
      await this.field(name).press("Enter");
    }
  }

  async dial(name) {
    return Number(await this.field(name).inputValue());
  }

  /** The numbers of the pieces that are drawn, back to front. */
  async order() {
    const closed = this.page.locator("details:not([open]) summary");
    if (await closed.count()) await closed.click();
    return (await this.text("#order:not(:empty)")).split(" ").map(Number);
  }

  /** The point of the level under a pixel, as the plan reads it out. */
  async pointAt([x, y]) {
    await this.page.waitForSelector("#plan[aria-busy=false]");
    await this.page.mouse.move(x, y);
    return (await this.text("#pointer")).match(/-?[\d.]+/g).map(Number);
  }

  async pixelOf([x, y]) {
    const [[west, north], [east]] = [
      await this.pointAt([400, 100]),
      await this.pointAt([900, 100]),
    ];
    const scale = 500 / (east - west);
    return [400 + (x - west) * scale, 100 + (north - y) * scale];
  }

  async click(point) {
    await this.page.mouse.click(...(await this.pixelOf(point)));
  }

  /** From one pixel to another. */
  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 2 });
    await this.page.mouse.up();
  }

  /** What is painted at a point of the level. */
  async colourAt(point, canvas = "#marks") {
    const read = (element, [x, y]) => {
      const { left, top } = element.getBoundingClientRect();
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(element, Math.round(left - x), Math.round(top - y));
      const [red, green, blue, opacity] = copy.getImageData(0, 0, 1, 1).data;
      return { red, green, blue, opacity };
    };
    return this.page.locator(canvas).evaluate(read, await this.pixelOf(point));
  }
}
