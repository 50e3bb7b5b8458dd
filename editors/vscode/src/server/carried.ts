/** A package carries either a whole server for one platform, or a wheel to set one up from. */
import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";
import type { Wheel } from "./environments";
import { executableName } from "./launcher";

export function carriedWheel(extension: string): Wheel | undefined {
  const description = path.join(extension, "wheel", "wheel.json");
  if (!existsSync(description)) return undefined;
  const { file, sha256 } = JSON.parse(readFileSync(description, "utf8")) as Wheel;
  return { file: path.join(extension, "wheel", file), sha256 };
}

export function carriedServer(extension: string): string {
  const here = `${process.platform}-${process.arch}`;
  const target = readFileSync(path.join(extension, "server", "target.txt"), "utf8");
  // Windows on Arm runs x64 programs, and an Intel build of VS Code may be running on Apple silicon.
  const mayRun =
    target === here || ["win32", "darwin"].some((os) => target.startsWith(os) && here.startsWith(os));
  // In WSL, over SSH or in a container, the extension runs on another system than the window does.
  if (!mayRun)
    throw new Error(
      `this package is for ${target}, but your code is on ${here}. ` +
        `Install the package for ${here} or, if there is none, concept-search.vsix.`,
    );
  return path.join(extension, "server", executableName("concept-search"));
}
