// Prints gltf-validator's errors and warnings about the files named, and fails if there are any.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const WARNING = 1; // an error is 0

for (const path of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  for (const issue of issues.messages.filter(({ severity }) => severity <= WARNING)) {
    console.error(`${path}: ${issue.pointer}: ${issue.message}`);
    process.exitCode = 1;
  }
}
