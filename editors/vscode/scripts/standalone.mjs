// Packages the server that ../../standalone builds, inside the extension and as an archive of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import * as path from "node:path";
import { env, exit, platform, stderr } from "node:process";
import { createVSIX, listFiles, PackageManager } from "@vscode/vsce";

const PYTHON = "3.13";
const SOURCE = "../../standalone";
const TOOLS = env.CONCEPT_SEARCH_TOOLS ?? path.join(homedir(), ".cache/concept-search-dev");

export async function packageWithServer(target, options) {
  // Other systems would lose the programs' permissions, or lack the right strip.
  if (platform !== "linux" && !target.startsWith(platform))
    fail(`Build ${target} on Linux or on its own system.`);
  const { python, uv } = tools();
  const stage = await mkdtemp(path.join(tmpdir(), "concept-search-package-"));
  const server = path.join(stage, "server");
  const name = `concept-search-${target}`;
  try {
    await run(uv, "run", "--quiet", "--python", python, "--script", `${SOURCE}/build.py`, target, server);
    for (const file of await listFiles({ packageManager: PackageManager.None }))
      if (!file.startsWith("wheel/")) await cp(file, path.join(stage, file));
    await writeFile(path.join(stage, ".vscodeignore"), ".vscodeignore");
    await Promise.all([
      run(python, `${SOURCE}/archive.py`, server, name + (target.startsWith("win32") ? ".zip" : ".tar.gz")),
      createVSIX({
        ...options,
        target,
        cwd: stage,
        packagePath: path.resolve(`${name}.vsix`),
        // The search for secrets would read every library. Packaging without a target searches our own files.
        allowPackageAllSecrets: true,
        allowPackageEnvFile: true,
      }),
    ]);
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}

/** Takes Python and uv from conda-forge, unless an earlier run has. */
function tools() {
  const prefix = path.join(TOOLS, `standalone-${PYTHON}`);
  const files = platform === "win32" ? ["python.exe", "Library/bin/uv.exe"] : ["bin/python", "bin/uv"];
  const [python, uv] = files.map((file) => path.join(prefix, file));
  try {
    execFileSync("micromamba", ["--version"]);
  } catch {
    fail("Install micromamba: it fetches the server's Python from conda-forge.");
  }
  if (!existsSync(python) || !existsSync(uv)) {
    const from = ["--override-channels", "--channel=conda-forge", `python=${PYTHON}`, "uv>=0.10"];
    execFileSync("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...from], {
      stdio: "inherit",
    });
  }
  return { python, uv };
}

async function run(program, ...args) {
  const [code] = await once(spawn(program, args, { stdio: "inherit" }), "exit");
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} failed`);
}

function fail(message) {
  stderr.write(`${message}\n`);
  exit(1);
}
