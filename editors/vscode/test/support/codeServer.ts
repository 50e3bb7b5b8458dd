import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import * as path from "node:path";
import { until } from "./until";

const TOOLS = process.env.CONCEPT_SEARCH_TOOLS ?? path.join(homedir(), ".cache/concept-search-dev");
const BIN = path.join(TOOLS, "code-server/bin");
const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
};

export interface Options {
  settings?: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
  /** Opens folders in restricted mode. */
  untrusted?: boolean;
  /** The name of the package to install. */
  vsix?: string;
}

/** A real VS Code on loopback, with its own data folder and the packaged extension installed. */
export class CodeServer {
  readonly home = mkdtempSync(path.join(tmpdir(), "concept-search-e2e-"));
  readonly cache = process.env.CONCEPT_SEARCH_CACHE ?? path.join(this.home, "cache");
  readonly storage = path.join(this.home, "data/User/globalStorage/concept-search.concept-search");
  private settings: Record<string, unknown> = {};
  private child?: ChildProcess;

  /** Gives the address. */
  async start({
    settings = {},
    env: extra,
    untrusted,
    vsix = "concept-search.vsix",
  }: Options): Promise<string> {
    this.writeSettings("User", QUIET);
    this.configure(settings);
    const env: NodeJS.ProcessEnv = { ...process.env, ...extra };
    // code-server needs its own Node. VSCODE_CLI keeps it from taking PATH from a login shell.
    Object.assign(env, {
      PATH: `${BIN}:${env.PATH ?? ""}`,
      VSCODE_CLI: "1",
      EXTENSIONS_GALLERY: "{}",
      CONCEPT_SEARCH_CACHE: this.cache,
    });
    const folders = [
      `--config=${this.home}/config.yaml`,
      `--user-data-dir=${this.home}/data`,
      `--extensions-dir=${this.home}/extensions`,
    ];
    const file = path.resolve(__dirname, "../..", vsix);
    execFileSync(`${BIN}/code-server`, [...folders, "--install-extension", file], { env });
    const flags = [
      "--auth=none",
      "--bind-addr=127.0.0.1:0",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-proxy",
    ];
    if (!untrusted) flags.push("--disable-workspace-trust");
    const child = (this.child = spawn(`${BIN}/code-server`, [...folders, ...flags], { env, detached: true }));
    process.once("exit", () => this.kill());
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
    let output = "";
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (data: Buffer) => (output += data.toString()));
    return until(
      () =>
        /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0] ?? assert.fail(`code-server did not start:\n${output}`),
    );
  }

  /** Changes the user's settings. `undefined` removes one. */
  configure(changes: Record<string, unknown>): void {
    this.settings = { ...this.settings, ...changes };
    // In a browser, settings with machine scope come only from here.
    this.writeSettings("Machine", this.settings);
  }

  /** The extension's log, from every window so far. */
  log(): string {
    const logs = path.join(this.home, "data/logs");
    const files = existsSync(logs) ? readdirSync(logs, { recursive: true, encoding: "utf8" }) : [];
    return files
      .filter((file) => file.endsWith("Concept Search.log"))
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
      .map((file) => readFileSync(path.join(logs, file), "utf8"))
      .join("");
  }

  /** Every language server that the extension has started. */
  servers(): { executable: string; pid: number }[] {
    return [...this.log().matchAll(/Starting (.+) \(process (\d+)\)/g)].map(([, executable = "", pid]) => ({
      executable,
      pid: Number(pid),
    }));
  }

  async stop(): Promise<void> {
    const ended = this.child?.exitCode === null ? once(this.child, "exit") : undefined;
    this.kill();
    await ended;
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private writeSettings(scope: string, settings: object): void {
    mkdirSync(path.join(this.home, "data", scope), { recursive: true });
    writeFileSync(path.join(this.home, "data", scope, "settings.json"), JSON.stringify(settings));
  }

  /** Ends the whole process group: the extension host and the language server too. */
  private kill(): void {
    if (this.child?.pid && this.child.exitCode === null) process.kill(-this.child.pid, "SIGKILL");
    this.child = undefined;
  }
}
