// `orders.json` has pages, each with some eyes and the order in which the library draws from them.

import assert from "node:assert/strict";
import { given, testPage } from "./reader.js";

for (const { page, views } of given("orders")) {
  testPage(`${page} draws in the library's order`, page, async (reader) => {
    await reader.open("View");
    for (const { dials, order } of views) {
      await reader.set(dials);
      assert.deepEqual(await reader.order(), order);
    }
    // No other mode may complain of this level either.
    for (const tab of await reader.texts("#tabs button")) {
      await reader.open(tab);
      await reader.painted();
    }
  });
}
