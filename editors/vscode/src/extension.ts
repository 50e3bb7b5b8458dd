import * as vscode from "vscode";
import { GraphPanel } from "./graph/panel";
import { background, log, reportError } from "./log";
import type { Result } from "./protocol";
import { History } from "./search/history";
import { KeptResults } from "./search/keptResults";
import { Picker } from "./search/picker";
import { Installation } from "./server/installation";
import { Server } from "./server/server";
import { SECTION } from "./settings";
import { showStatusItem } from "./statusItem";
import { messageOf } from "./text";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(new Installation(context)));
  const history = new History(context.workspaceState);
  const kept = new KeptResults(server);
  const graph = new GraphPanel(server, context.extensionUri);
  let picker: Picker | undefined;

  context.subscriptions.push(
    log,
    kept,
    graph,
    showStatusItem(server),
    // Not `conceptSearch.search`: that is the name of the server's command for other editors.
    command("find", () => {
      if (!picker?.isOpen) picker = new Picker(server, history, kept);
    }),
    command("cancel", () => picker?.close()),
    command("keepResults", () => picker?.keep()),
    command("openToSide", () => picker?.accept(vscode.ViewColumn.Beside)),
    command("clearHistory", () => history.clear()),
    command("openResult", (result: Result) => kept.open(result)),
    command("nextResult", () => kept.step(1)),
    command("previousResult", () => kept.step(-1)),
    command("dismissResult", (result: Result | undefined) => kept.dismiss(result)),
    command("refreshResults", () => kept.refresh()),
    command("clearResults", () => kept.clear()),
    command("showGraph", () => graph.show()),
    command("rebuildIndex", () => server.rebuild()),
    command("restartServer", () => server.restart()),
    command("setUpServer", () => server.setUp()),
    command("showLog", () => log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => background(server.sendSettings())),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SECTION}.serverPath`)) background(server.restart());
      else if (change.affectsConfiguration(`${SECTION}.pythonPath`) && !server.isRunning)
        background(server.restart());
      else if (change.affectsConfiguration(SECTION)) background(server.sendSettings());
    }),
  );
  background(server.restart());
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function command(name: string, run: (argument: never) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`conceptSearch.${name}`, async (argument: never) => {
    try {
      await run(argument);
    } catch (error) {
      reportError(messageOf(error));
    }
  });
}
