// For each page named, prints its size and the times from navigation until its plan is on screen.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { browser } from "./browser.js";

const RUNS = 5;

async function timeAfterNextFrame() {
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return Math.round(performance.now());
}

for (const file of process.argv.slice(2)) {
  const times = [];
  while (times.length < RUNS) {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    await page.waitForFunction(() => document.querySelector("#plan[aria-busy=false]"));
    times.push(await page.evaluate(timeAfterNextFrame));
    await page.close();
  }
  console.log(
    `${file}: ${statSync(file).size} bytes; ${times.sort((a, b) => a - b).join(", ")} ms`,
  );
}
await browser.close();
