// `orders.json` has pages, each with some eyes and the order in which the library draws from them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { testPage } from "./reader.js";

for (const { page, views } of JSON.parse(readFileSync("orders.json"))) {
  testPage(`${page} draws in the library's order`, page, async (reader) => {
    await reader.open("View");
    for (const { dials, order } of views) {
      await reader.setDials(dials);
      assert.deepEqual(await reader.order(), order);
    }
    // No other mode may complain of this level either.
    for (const tab of ["Build", "Vis", "Limits", "Diagnostics"]) {
      await reader.open(tab);
      await reader.page.waitForSelector("#plan[aria-busy=false]");
    }
  });
}
