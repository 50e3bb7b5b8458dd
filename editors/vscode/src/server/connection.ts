import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { log } from "../log";
import type { Settings, Status } from "../protocol";
import { Client } from "./client";

const START_TIMEOUT_MS = 120_000;
const EXIT_TIMEOUT_MS = 2_000;

/** One server process, from its start to its end, and the client that talks to it. */
export class Connection {
  readonly client: Client;
  /** Says how the process ended. */
  readonly ended: Promise<string>;
  private lastLine = "";

  constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    settings: Settings,
    onStatus: (status: Status) => void,
  ) {
    createInterface({ input: child.stderr }).on("line", (line) => {
      log.info(line);
      this.lastLine = line.trim() || this.lastLine;
    });
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("exit", (code, signal) => resolve(signal ?? `exit code ${code ?? 0}`));
    });
    this.client = new Client(child.stdout, child.stdin, settings);
    this.client.onNotification("conceptSearch/status", onStatus);
  }

  async start(): Promise<void> {
    log.info(`Starting ${this.child.spawnfile} (process ${this.child.pid ?? "not created"})`);
    const fault = await Promise.race([
      // How the process ended says more than the broken pipe that the client sees.
      this.client.start().then(
        () => this.client.synchroniseResources(),
        () => this.stop(),
      ),
      this.ended,
      delay(START_TIMEOUT_MS, "no answer", { ref: false }),
    ]);
    if (fault === undefined) return;
    await this.stop();
    // A server that cannot load says why in its last line.
    const said = this.lastLine && `: ${this.lastLine}`;
    throw new Error(`${this.child.spawnfile} did not start (${fault})${said}`);
  }

  async stop(): Promise<string> {
    // This fails if the server is gone or stuck, and then the process is killed below.
    await this.client.dispose().catch(() => undefined);
    await Promise.race([this.ended, delay(EXIT_TIMEOUT_MS, undefined, { ref: false })]);
    this.child.kill("SIGKILL");
    return this.ended;
  }
}
