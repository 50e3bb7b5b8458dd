import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import type { Options } from "./codeServer";

/** Options for the Linux package in an empty home folder, with no Python on PATH and no network. */
export function bareAccount(home: string): Options {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run this through scripts/offline.sh");
  mkdirSync(`${home}/bin`);
  // VS Code's own start-up script needs these.
  for (const name of ["dirname", "readlink", "uname"])
    symlinkSync(execFileSync("which", [name], { encoding: "utf8" }).trim(), `${home}/bin/${name}`);
  return { vsix: "concept-search-linux-x64.vsix", env: { PATH: `${home}/bin`, HOME: home } };
}
