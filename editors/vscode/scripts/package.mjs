// Writes the .vsix that suits any platform or, with --target, one that carries its own Python and server.
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { packageWithServer } from "./standalone.mjs";
import { buildWheel } from "./wheel.mjs";

const { target } = parseArgs({ options: { target: { type: "string" } } }).values;
const options = { dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false };

if (target) {
  await packageWithServer(target, options);
} else {
  await buildWheel();
  await createVSIX({ ...options, packagePath: "concept-search.vsix" });
}
