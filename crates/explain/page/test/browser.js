// The system's browser that $DROVA_BROWSER names: `chromium`, which is the default, or `firefox`.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

/** A wait ends when its work does. This only stops one that never will. */
export const PATIENCE_MS = 180_000;

export const WINDOW = { width: 1440, height: 860 };

const isRoot = process.getuid?.() === 0;
const { programs, ...options } = {
  chromium: {
    programs: ["chromium"],
    args: ["--disable-gpu", "--disable-component-update", ...(isRoot ? ["--no-sandbox"] : [])],
  },
  firefox: { programs: ["firefox-esr", "firefox"], browser: "firefox" },
}[process.env.DROVA_BROWSER ?? "chromium"];

const executablePath = programs
  .flatMap((program) => process.env.PATH.split(delimiter).map((folder) => join(folder, program)))
  .find((path) => existsSync(path));
assert(executablePath, `${programs[0]} is not on the PATH`);

export const browser = await puppeteer.launch({
  ...options,
  executablePath,
  defaultViewport: WINDOW,
  timeout: PATIENCE_MS,
});
