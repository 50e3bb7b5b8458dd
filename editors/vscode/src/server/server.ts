import * as vscode from "vscode";
import { describeHealth, type Health } from "../health";
import { background, log, reportError } from "../log";
import type {
  Answer,
  Direction,
  Graph,
  Libraries,
  Match,
  Position,
  Question,
  Settings,
  WorkspaceGraph,
} from "../protocol";
import { maxResults, SECTION, serverSettings, settingFaults } from "../settings";
import { messageOf } from "../text";
import type { Client } from "./client";
import { Connection } from "./connection";
import { Crashes } from "./crashes";
import type { Installation } from "./installation";

/** Keeps a server running, reports its health, and passes requests to it. */
export class Server {
  health: Health = { state: "starting" };
  private readonly healthChanged = new vscode.EventEmitter<Health>();
  readonly onHealth = this.healthChanged.event;
  private connection?: Connection;
  private crashes = new Crashes();
  /** Counts stops, so that a start which a later one has overtaken can tell. */
  private turn = 0;
  private starting = Promise.resolve();
  private settingUp = false;

  constructor(private readonly installation: Installation) {}

  get isRunning(): boolean {
    return this.connection?.client.isRunning() ?? false;
  }

  async ask(question: Question, token = new vscode.CancellationTokenSource().token): Promise<Answer> {
    const method = "query" in question ? "conceptSearch/search" : "conceptSearch/similar";
    return this.client().sendRequest(method, { ...question, limit: maxResults() }, token);
  }

  async graph(file: vscode.Uri, line: number, match?: Match): Promise<Graph | null> {
    await this.starting;
    return this.client().sendRequest("conceptSearch/graph", { uri: file.toString(), line, ...match });
  }

  async workspaceGraph(file: vscode.Uri, position: Position, direction?: Direction): Promise<WorkspaceGraph> {
    await this.starting;
    const params = { uri: file.toString(), position, direction };
    return this.client().sendRequest("conceptSearch/workspaceGraph", params);
  }

  async callersQuery(file: vscode.Uri, position: Position): Promise<string | null> {
    await this.starting;
    return this.client().sendRequest("conceptSearch/callersQuery", { uri: file.toString(), position });
  }

  async libraries(): Promise<Libraries> {
    await this.starting;
    return this.client().sendRequest("conceptSearch/libraries", {});
  }

  async rebuild(): Promise<void> {
    await this.starting;
    await this.client().sendRequest("conceptSearch/rebuild", {});
  }

  /** A bad setting stops the server, and any change may be what a stopped one needs. */
  async applySettings(): Promise<void> {
    await this.starting;
    if (settingFaults() || this.health.state === "stopped") {
      await this.restart();
    } else if (this.isRunning) {
      await this.client().sendNotification("workspace/didChangeConfiguration", {
        settings: { [SECTION]: serverSettings() },
      });
    }
  }

  restart(): Promise<void> {
    this.crashes = new Crashes();
    return (this.starting = this.start());
  }

  async setUp(): Promise<void> {
    if (this.settingUp) return;
    this.settingUp = true;
    try {
      checkSettings();
      // A server that is running goes on until its successor is ready.
      if (!this.isRunning) this.setHealth({ state: "installing" });
      if (await this.installation.setUp()) await this.restart();
    } catch (error) {
      reportError(messageOf(error));
    } finally {
      this.settingUp = false;
      if (this.health.state === "installing") this.setHealth({ state: "missing" });
    }
  }

  async stop(): Promise<void> {
    const connection = this.connection;
    this.connection = undefined;
    this.turn++;
    await connection?.stop();
  }

  private async start(): Promise<void> {
    const stopped = this.stop();
    const turn = this.turn;
    this.setHealth({ state: "starting" });
    try {
      await stopped;
      checkSettings();
      const settings = serverSettings();
      const found = await this.installation.locate();
      if (turn !== this.turn) return;
      if (typeof found === "object") await this.connect(found.executable, settings);
      else if (this.settingUp) this.setHealth({ state: "installing" });
      else background(found === "outdated" ? this.setUp() : this.offerSetUp());
    } catch (error) {
      if (turn === this.turn) this.setHealth({ state: "stopped", message: messageOf(error) });
    }
  }

  private async offerSetUp(): Promise<void> {
    this.setHealth({ state: "missing" });
    // The offer may stay on the screen until long after a server has been found.
    if ((await this.installation.askToSetUp()) && !this.connection) await this.setUp();
  }

  private async connect(executable: string, settings: Settings): Promise<void> {
    const child = this.installation.launcher.start(executable, ["lsp"]);
    const connection = new Connection(child, settings, (status) => {
      if (this.connection === connection) this.setHealth(status);
    });
    this.connection = connection;
    await connection.start();
    background(connection.ended.then((how) => this.recover(connection, how)));
  }

  private async recover(connection: Connection, how: string): Promise<void> {
    if (this.connection !== connection) return;
    log.warn(`The server ended unexpectedly (${how})`);
    if (this.crashes.allowRestart()) {
      await (this.starting = this.start());
    } else {
      this.setHealth({
        state: "stopped",
        message: `the server keeps ending (${how}). See the log, then run "Concept Search: Restart Server".`,
      });
      await this.stop();
    }
  }

  private client(): Client {
    if (!this.connection?.client.isRunning()) throw new Error(describeHealth(this.health).detail);
    return this.connection.client;
  }

  private setHealth(health: Health): void {
    if (health.state === "error" || health.state === "stopped") reportError(health.message);
    else if (health.state !== this.health.state) log.info(describeHealth(health).detail);
    this.health = health;
    this.healthChanged.fire(health);
  }
}

function checkSettings(): void {
  const faults = settingFaults();
  if (faults) throw new Error(faults);
}
