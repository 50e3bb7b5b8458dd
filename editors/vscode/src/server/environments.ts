import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { executableName, isExecutable, type Launcher, type RunOptions } from "./launcher";

const PREFIX = "server-";
// Written last, so an environment without it is unfinished.
const STAMP = "wheel.sha256";
const ABANDONED_MS = 24 * 60 * 60 * 1000;

export interface Wheel {
  file: string;
  sha256: string;
}

/**
 * The private virtual environments that hold the server.
 * Each set-up makes a new one, so two windows never write to the same folder and a failure breaks nothing.
 */
export class Environments {
  constructor(
    private readonly home: string,
    private readonly wheel: Wheel,
  ) {}

  /** The server that was installed from this very wheel. */
  async server(): Promise<string | undefined> {
    const current = (await this.list()).filter(({ stamp }) => stamp === this.wheel.sha256);
    // Removing or upgrading the system's Python leaves the environment's link to it dangling.
    const usable = current.find(({ folder }) =>
      ["python", "concept-search"].every((name) => isExecutable(program(folder, name))),
    );
    return usable && program(usable.folder, "concept-search");
  }

  async wereSetUp(): Promise<boolean> {
    return (await this.list()).some(({ stamp }) => stamp);
  }

  async install(launcher: Launcher, python: string, options: RunOptions): Promise<void> {
    const earlier = await this.list();
    const folder = await mkdtemp(path.join(this.home, PREFIX));
    try {
      await launcher.run(python, ["-I", "-m", "venv", folder], options);
      const flags = ["--disable-pip-version-check", "--no-input", "--prefer-binary", "--progress-bar=off"];
      await launcher.run(
        program(folder, "python"),
        ["-I", "-u", "-m", "pip", "install", ...flags, this.wheel.file],
        options,
      );
      await writeFile(path.join(folder, STAMP), this.wheel.sha256);
    } catch (error) {
      await remove(folder);
      throw error;
    }
    for (const old of earlier) {
      if (old.stamp || (await isAbandoned(old.folder))) await remove(old.folder);
    }
  }

  private async list(): Promise<{ folder: string; stamp: string }[]> {
    await mkdir(this.home, { recursive: true });
    const names = (await readdir(this.home)).filter((name) => name.startsWith(PREFIX));
    return Promise.all(
      names.map(async (name) => {
        const folder = path.join(this.home, name);
        return { folder, stamp: await readFile(path.join(folder, STAMP), "utf8").catch(() => "") };
      }),
    );
  }
}

function program(environment: string, name: string): string {
  return path.join(environment, process.platform === "win32" ? "Scripts" : "bin", executableName(name));
}

/** A young, unfinished environment may be another window's work in progress. */
function isAbandoned(folder: string): Promise<boolean> {
  return stat(folder).then(
    ({ mtimeMs }) => Date.now() - mtimeMs > ABANDONED_MS,
    () => false,
  );
}

/** Windows refuses to delete files in use. Without its stamp the folder is ignored, and removed later. */
async function remove(folder: string): Promise<void> {
  await rm(path.join(folder, STAMP), { force: true });
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
