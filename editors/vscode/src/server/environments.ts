import { mkdir, mkdtemp, readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { uptime } from "node:os";
import * as path from "node:path";
import { messageOf } from "../text";
import { executableName, isExecutable, type Launcher, type RunOptions } from "./launcher";
import { LoadError, type Python } from "./python";

const PREFIX = "server-";
// Written last, so an environment without it is unfinished.
const STAMP = "wheel.sha256";

export interface Wheel {
  file: string;
  sha256: string;
}

interface Environment {
  folder: string;
  /** The checksum of its wheel, or empty. */
  stamp: string;
  installed: number;
  used: number;
}

/**
 * The private virtual environments that hold the server.
 * Each set-up makes a new one, so two windows never write to the same folder and a failure breaks nothing.
 * Another window may be running any of them, so one is removed only if it has not been used since the computer started.
 */
export class Environments {
  constructor(
    private readonly home: string,
    private readonly wheel: Wheel,
  ) {}

  /** The server that was last installed from this very wheel. */
  async server(): Promise<string | undefined> {
    const current = (await this.list()).filter(({ stamp }) => stamp === this.wheel.sha256);
    // Removing or upgrading the system's Python leaves the environment's link to it dangling.
    const usable = current.find(({ folder }) =>
      ["python", "concept-search"].every((name) => isExecutable(program(folder, name))),
    );
    if (usable) await markUsed(usable);
    return usable && program(usable.folder, "concept-search");
  }

  async wereSetUp(): Promise<boolean> {
    return (await this.list()).some(({ stamp }) => stamp);
  }

  async install(launcher: Launcher, python: Python, options: RunOptions): Promise<void> {
    // Release 0.2.0 does not mark the environment that it runs.
    for (const earlier of await this.list()) await markUsed(earlier);
    const folder = await mkdtemp(path.join(this.home, PREFIX));
    try {
      await launcher.run(python.executable, [...python.args, "-I", "-m", "venv", folder], options);
      const flags = ["--disable-pip-version-check", "--no-input", "--prefer-binary", "--progress-bar=off"];
      await launcher.run(
        program(folder, "python"),
        ["-I", "-u", "-m", "pip", "install", ...flags, this.wheel.file],
        options,
      );
      await tryServer(launcher, folder, options);
      await writeFile(path.join(folder, STAMP), this.wheel.sha256);
    } catch (error) {
      await remove(folder);
      throw error;
    }
  }

  async removeUnused(): Promise<void> {
    const booted = Date.now() - uptime() * 1000;
    for (const { folder, used } of await this.list()) if (used < booted) await remove(folder);
  }

  /** The newest comes first. */
  private async list(): Promise<Environment[]> {
    await mkdir(this.home, { recursive: true });
    const names = (await readdir(this.home)).filter((name) => name.startsWith(PREFIX));
    const environments = await Promise.all(names.map((name) => read(path.join(this.home, name))));
    return environments.sort((a, b) => b.installed - a.installed);
  }
}

/** pip cannot tell that a native library will not load, as onnxruntime's without the Visual C++ runtime. */
async function tryServer(launcher: Launcher, environment: string, options: RunOptions): Promise<void> {
  const trial = path.join(environment, "trial");
  const project = path.join(trial, "project");
  await mkdir(project, { recursive: true });
  await writeFile(path.join(project, "Trial.java"), "class Trial {}\n");
  const env = { CONCEPT_SEARCH_CACHE: path.join(trial, "cache") };
  try {
    await launcher.run(program(environment, "concept-search"), ["index", project], { ...options, env });
  } catch (error) {
    throw new LoadError(messageOf(error).replace(/^concept-search: /, ""), { cause: error });
  }
  await remove(trial);
}

async function read(folder: string): Promise<Environment> {
  const stampFile = path.join(folder, STAMP);
  const stamp = await readFile(stampFile, "utf8").catch(() => "");
  return { folder, stamp, installed: await modified(stampFile), used: await modified(folder) };
}

function modified(file: string): Promise<number> {
  return stat(file).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  );
}

async function markUsed({ folder }: Environment): Promise<void> {
  const now = new Date();
  // Another window may have removed it just now.
  await utimes(folder, now, now).catch(() => undefined);
}

function program(environment: string, name: string): string {
  return path.join(environment, process.platform === "win32" ? "Scripts" : "bin", executableName(name));
}

/** Windows refuses to delete files in use. Without its stamp the folder is ignored, and removed later. */
async function remove(folder: string): Promise<void> {
  await rm(path.join(folder, STAMP), { force: true });
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
