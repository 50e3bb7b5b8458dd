import * as vscode from "vscode";
import { GraphPanel } from "./graph/panel";
import { leaveGraph } from "./graph/placement";
import { fileBehind, serveLibraryFiles } from "./libraries/files";
import { showLibraries } from "./libraries/list";
import { background, inform, log, reportError } from "./log";
import { protocolPosition, protocolRange, sourceEditor } from "./navigation";
import type { Result, SimilarQuestion } from "./protocol";
import { History } from "./search/history";
import { KeptResults } from "./search/keptResults";
import { Picker } from "./search/picker";
import { servePreviews } from "./search/previewFiles";
import { type Prompt, queryPrompt, similarPrompt } from "./search/prompts";
import { terminalSelection } from "./search/terminalSelection";
import { Installation } from "./server/installation";
import { Server } from "./server/server";
import { SECTION } from "./settings";
import { showStatusItem } from "./statusItem";
import { messageOf } from "./text";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(new Installation(context)));
  const history = new History(context.workspaceState);
  const graph = new GraphPanel(server, context.extensionUri);
  const kept = new KeptResults(server, graph);
  let picker: Picker | undefined;

  function pick(prompt: Prompt): void {
    if (!picker?.isOpen) picker = new Picker(prompt, server, history, kept, graph);
  }

  async function find(): Promise<void> {
    const prompt = queryPrompt(vscode.window.activeTextEditor);
    await leaveGraph();
    pick(prompt);
  }

  async function findText(text: string): Promise<void> {
    await picker?.close();
    await leaveGraph();
    pick(queryPrompt(vscode.window.activeTextEditor, text));
  }

  async function findCallers(): Promise<void> {
    const editor = sourceEditor();
    const query =
      editor &&
      (await server.callersQuery(fileBehind(editor.document.uri), protocolPosition(editor.selection.start)));
    if (query) await findText(query);
    else if (server.health.state === "files")
      inform("the files are still being read; try again in a moment.");
    else
      inform(
        "put the cursor in a declaration of a Java or Kotlin file that is searched to find its callers.",
      );
  }

  function findSimilar(): void {
    const editor = sourceEditor();
    if (!editor) {
      inform("open a Java or Kotlin file to find similar code.");
      return;
    }
    const uri = fileBehind(editor.document.uri).toString();
    pick(similarPrompt({ uri, range: protocolRange(editor.selection) }));
  }

  context.subscriptions.push(
    log,
    kept,
    graph,
    showStatusItem(server),
    serveLibraryFiles(),
    servePreviews(),
    // Not `conceptSearch.search`: that is the name of the server's command for other editors.
    command("find", find),
    command("findSelection", find),
    command("findClipboard", async () => findText(await vscode.env.clipboard.readText())),
    command("findTerminalSelection", async () => findText(await terminalSelection())),
    command("findCallers", findCallers),
    command("findSimilar", findSimilar),
    // The server's code action runs this one.
    command("similar", (question: SimilarQuestion) => pick(similarPrompt(question))),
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
    command("showGraph", () => graph.showAtCursor()),
    command("showResultGraph", (result: Result) => kept.showGraph(result)),
    command("showLibraries", () => showLibraries(server)),
    command("rebuildIndex", () => server.rebuild()),
    command("restartServer", () => server.restart()),
    command("setUpServer", () => server.setUp()),
    command("showLog", () => log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => background(server.applySettings())),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SECTION}.serverPath`)) background(server.restart());
      else if (change.affectsConfiguration(`${SECTION}.pythonPath`) && !server.isRunning)
        background(server.restart());
      else if (change.affectsConfiguration(SECTION)) background(server.applySettings());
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
