import * as vscode from "vscode";
import { documentOf, fileBehind } from "../libraries/files";
import { background, inform } from "../log";
import { goTo, sourceEditor } from "../navigation";
import type { Question, Result } from "../protocol";
import type { Server } from "../server/server";
import { Snapshots } from "../snapshots";
import type { GraphMessage, WebviewMessage } from "./messages";
import { graphPage } from "./page";

/**
 * The editor tab that shows one method's concept graph.
 * It takes the focus and keeps it, because Tab and Enter, which work the graph, would type into the source.
 */
export class GraphPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private shown?: GraphMessage & { uri: vscode.Uri; viewColumn?: vscode.ViewColumn; snapshots: Snapshots };

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  async showAtCursor(): Promise<void> {
    const editor = sourceEditor();
    if (!editor) {
      inform("open a saved Java or Kotlin file to see a concept graph.");
      return;
    }
    const graph = await this.server.graph(fileBehind(editor.document.uri), editor.selection.active.line);
    if (graph) await this.show({ graph, why: "" }, editor, false);
    else inform("put the cursor in a method or constructor to see its concept graph.");
  }

  /** Opens a result, and beside it its graph with what matched marked. */
  async showResult(result: Result, question: Question, { preserveFocus = false } = {}): Promise<void> {
    const { reasons, why, selectionRange } = result;
    const match = { reasons, query: "query" in question ? question.query : undefined };
    const uri = documentOf(result);
    const graph = await this.server.graph(fileBehind(uri), selectionRange.start.line, match);
    // In the graph's own group, the code would be hidden behind it.
    const editor = await goTo(uri, selectionRange, {
      viewColumn: this.panel?.active ? this.shown?.viewColumn : undefined,
      preview: true,
      preserveFocus: true,
    });
    if (graph) await this.show({ graph, why }, editor, preserveFocus);
    else inform(`${result.name} has no concept graph.`);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private async show(
    message: GraphMessage,
    { document, viewColumn }: vscode.TextEditor,
    preserveFocus: boolean,
  ): Promise<void> {
    this.shown = { ...message, uri: document.uri, viewColumn, snapshots: new Snapshots([document.uri]) };
    this.panel?.reveal(undefined, preserveFocus);
    this.panel ??= this.createPanel(preserveFocus);
    this.panel.title = `Concept Graph: ${message.graph.nodes.find((node) => node.type === "method")?.name ?? ""}`;
    await this.panel.webview.postMessage(message);
  }

  private createPanel(preserveFocus: boolean): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extension, "dist");
    const panel = vscode.window.createWebviewPanel(
      "conceptSearch.graph",
      "Concept Graph",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus },
      { enableScripts: true, enableForms: false, localResourceRoots: [assets] },
    );
    panel.webview.html = graphPage(panel.webview, assets);
    panel.webview.onDidReceiveMessage((message: WebviewMessage) => background(this.receive(message)));
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
    return panel;
  }

  private async receive(message: WebviewMessage): Promise<void> {
    if (!this.shown) return;
    const { graph, why, uri, viewColumn, snapshots } = this.shown;
    // The page loads anew whenever its tab comes back into view.
    if (message.type === "ready") {
      await this.panel?.webview.postMessage({ graph, why });
      return;
    }
    const node = graph.nodes[message.node];
    if (!node) return;
    await goTo(uri, await snapshots.rangeNow(uri, node.range), { viewColumn, preserveFocus: message.byKey });
  }
}
