// Gives each .glb file of the working folder to Khronos' validator, and fails on any error.

import { readFileSync, readdirSync } from "node:fs";
import validator from "gltf-validator";

// Notes, such as that on an extension which it does not know, must not crowd out an error.
const options = { maxIssues: 0 };

for (const name of readdirSync(".").filter((name) => name.endsWith(".glb"))) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(name)), options);
  console.log(`${name}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  for (const { code, pointer } of issues.messages.filter(({ severity }) => severity < 2).slice(0, 5)) {
    console.log(`  ${code} at ${pointer}`);
  }
  if (issues.numErrors > 0) process.exitCode = 1;
}
