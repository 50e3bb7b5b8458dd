import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { accessSync, constants, mkdirSync, realpathSync, statSync } from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";

const WINDOWS = process.platform === "win32";

export interface RunOptions {
  signal?: AbortSignal;
  onLine?: (line: string) => void;
  env?: NodeJS.ProcessEnv;
}

/** Finds and starts programs in such a way that nothing in the workspace can be run or imported. */
export class Launcher {
  private readonly searchPath: string[];
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    private readonly workingFolder: string,
    private readonly workspace: string[],
    env = process.env,
  ) {
    const variables = Object.entries(env);
    const [, inherited = ""] = variables.find(([name]) => name.toUpperCase() === "PATH") ?? [];
    this.searchPath = inherited
      .split(path.delimiter)
      .filter((folder) => path.isAbsolute(folder) && !this.inWorkspace(folder));
    this.env = {
      ...Object.fromEntries(variables.filter(([name]) => !/^(PATH|PYTHON.*)$/i.test(name))),
      PATH: this.searchPath.join(path.delimiter),
      // Otherwise asking Windows' Install Manager for a Python may download one.
      PYTHON_MANAGER_AUTOMATIC_INSTALL: "false",
    };
  }

  find(name: string): string | undefined {
    return this.searchPath
      .map((folder) => path.join(folder, executableName(name)))
      .find((file) => isExecutable(file) && !this.inWorkspace(file));
  }

  start(
    executable: string,
    args: string[],
    { signal, env }: RunOptions = {},
  ): ChildProcessWithoutNullStreams {
    mkdirSync(this.workingFolder, { recursive: true });
    return spawn(executable, args, {
      cwd: this.workingFolder,
      env: { ...this.env, ...env },
      signal,
      windowsHide: true,
    });
  }

  /** Gives the lines of output, or fails with the last of them. */
  run(executable: string, args: string[], options: RunOptions = {}): Promise<string[]> {
    return new Promise((resolve, reject) => {
      const child = this.start(executable, args, options);
      const lines: string[] = [];
      child.stdin.end();
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          if (!line.trim()) return;
          lines.push(line);
          options.onLine?.(line);
        });
      }
      child.on("error", reject);
      child.on("close", (code) => {
        if (code === 0) resolve(lines);
        else reject(new Error(lines.at(-1) ?? `${executable} failed`));
      });
    });
  }

  private inWorkspace(file: string): boolean {
    return this.workspace.some((root) => contains(root, file) || contains(real(root), real(file)));
  }
}

export function executableName(name: string): string {
  return WINDOWS ? `${name}.exe` : name;
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
  } catch {
    return false;
  }
  try {
    return statSync(file).isFile();
  } catch {
    // On Windows, Python from the Store or the Install Manager is an alias that runs, but cannot be examined.
    return true;
  }
}

/** Checks the value of a setting. A relative path could lead into the workspace. */
export function configuredExecutable(setting: string, value: string): string {
  if (!path.isAbsolute(value))
    throw new Error(`conceptSearch.${setting} must be an absolute path, not ${value}`);
  if (!isExecutable(value)) throw new Error(`conceptSearch.${setting} is not an executable file: ${value}`);
  return value;
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function real(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}
