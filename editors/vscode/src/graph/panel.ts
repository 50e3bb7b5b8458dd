import * as vscode from "vscode";
import { background, inform } from "../log";
import { goTo } from "../navigation";
import type { Graph } from "../protocol";
import { afterEdits } from "../ranges";
import type { Server } from "../server/server";
import type { WebviewMessage } from "./messages";
import { graphPage } from "./page";

/** The editor tab that shows one method's concept graph. */
export class GraphPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private shown?: { graph: Graph; uri: vscode.Uri; viewColumn?: vscode.ViewColumn };
  private readonly editListener = vscode.workspace.onDidChangeTextDocument((edit) => this.follow(edit));

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.languageId !== "java" || editor.document.uri.scheme !== "file") {
      inform("open a saved Java file to see a concept graph.");
      return;
    }
    const { uri } = editor.document;
    const graph = await this.server.graph(uri, editor.selection.active.line);
    if (!graph) {
      inform("put the cursor in a method or constructor to see its concept graph.");
      return;
    }
    this.shown = { graph, uri, viewColumn: editor.viewColumn };
    this.panel?.reveal(undefined, true);
    this.panel ??= this.createPanel();
    this.panel.title = `Concept Graph: ${graph.nodes.find((node) => node.type === "method")?.name ?? ""}`;
    await this.panel.webview.postMessage(graph);
  }

  dispose(): void {
    this.editListener.dispose();
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extension, "dist");
    const panel = vscode.window.createWebviewPanel(
      "conceptSearch.graph",
      "Concept Graph",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [assets] },
    );
    panel.webview.html = graphPage(panel.webview, assets);
    panel.webview.onDidReceiveMessage((message: WebviewMessage) => background(this.receive(message)));
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
    return panel;
  }

  private async receive(message: WebviewMessage): Promise<void> {
    if (!this.shown) return;
    const { graph, uri, viewColumn } = this.shown;
    // The page loads anew whenever its tab comes back into view.
    if (message.type === "ready") await this.panel?.webview.postMessage(graph);
    const node = message.type === "open" ? graph.nodes[message.node] : undefined;
    if (node) await goTo(uri, node.range, { viewColumn });
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.toString() !== this.shown?.uri.toString()) return;
    for (const node of this.shown.graph.nodes) node.range = afterEdits(node.range, contentChanges);
  }
}
