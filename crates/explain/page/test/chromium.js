// The system's Chromium, with no network.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const programs = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = programs.find((program) => existsSync(program));
assert(executablePath, "chromium is not on the PATH");
export const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
export const context = await browser.newContext({
  viewport: { width: 1440, height: 860 },
  offline: true,
});
