// Prints gltf-validator's errors and warnings about the files named, and fails if there are any.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const WARNING = 1; // an error is 0
// Blender puts every skinned mesh under its armature, and a model keeps its nodes.
const options = { ignoredIssues: ["NODE_SKINNED_MESH_NON_ROOT"] };

for (const path of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)), options);
  for (const issue of issues.messages.filter(({ severity }) => severity <= WARNING)) {
    console.error(`${path}: ${issue.pointer}: ${issue.message}`);
    process.exitCode = 1;
  }
}
