import * as vscode from "vscode";
import { documentOf } from "../libraries/files";
import { background, inform, reportError } from "../log";
import { goTo, protocolPosition, sourceEditor } from "../navigation";
import type { Question, Result } from "../protocol";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { Exploration, type Target } from "./exploration";
import { GRAPH_VIEW, type WebviewMessage } from "./messages";
import { graphPage } from "./page";
import { graphColumn } from "./placement";

/**
 * The editor tab that shows one method's graphs.
 * It takes the focus and keeps it, because Tab and Enter, which work the graph, would type into the source.
 */
export class GraphPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private shown?: Exploration;
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {
    this.listener = server.onHealth(({ state }) => {
      if (state === "vectors" || state === "ready") background(this.complete());
    });
  }

  async showAtCursor(): Promise<void> {
    const editor = sourceEditor();
    if (!editor) {
      inform("open a Java or Kotlin file to see a concept graph.");
      return;
    }
    const cursor = protocolPosition(editor.selection.active);
    const found = await Exploration.at(this.server, editor.document.uri, cursor);
    if (found) await this.show(found, editor, false);
    else inform("put the cursor in a method or constructor to see its concept graph.");
  }

  /** Opens a result, and beside it its graph with what matched marked. */
  async showResult(result: Result, question: Question, { preserveFocus = false } = {}): Promise<void> {
    const { reasons, why, selectionRange } = result;
    const match = { reasons, query: "query" in question ? question.query : undefined };
    const document = documentOf(result);
    const found = await Exploration.at(this.server, document, selectionRange.start, { why, match });
    const editor = await goTo(document, selectionRange, { preview: true, preserveFocus: true });
    if (found) await this.show(found, editor, preserveFocus);
    else inform(`${result.name} has no concept graph.`);
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }

  private async show(found: Exploration, code: vscode.TextEditor, preserveFocus: boolean): Promise<void> {
    this.shown = found;
    const viewColumn = graphColumn(code.viewColumn, this.panel?.viewColumn);
    this.panel?.reveal(viewColumn, preserveFocus);
    this.panel ??= this.createPanel(viewColumn, preserveFocus);
    this.panel.title = `Concept Graph: ${found.message.identifiers.nodes[0]?.name ?? ""}`;
    await this.post();
    // Reading may have ended while the answer was on its way.
    if (this.server.health.state !== "files") await this.complete();
  }

  private async post(): Promise<void> {
    if (this.shown) await this.panel?.webview.postMessage(this.shown.message);
  }

  private async complete(): Promise<void> {
    if (!this.shown || this.shown.message.workspace.complete) return;
    await this.shown.reload();
    await this.post();
  }

  private createPanel(viewColumn: vscode.ViewColumn, preserveFocus: boolean): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extension, "dist");
    const panel = vscode.window.createWebviewPanel(
      GRAPH_VIEW,
      "Concept Graph",
      { viewColumn, preserveFocus },
      {
        enableScripts: true,
        enableForms: false,
        retainContextWhenHidden: true,
        localResourceRoots: [assets],
      },
    );
    panel.webview.html = graphPage(panel.webview, assets);
    panel.webview.onDidReceiveMessage((message: WebviewMessage) =>
      this.receive(message).catch((error: unknown) => reportError(messageOf(error))),
    );
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
    return panel;
  }

  private async receive(message: WebviewMessage): Promise<void> {
    const shown = this.shown;
    if (!shown) return;
    switch (message.type) {
      case "ready":
        return this.post();
      case "openIdentifier":
        return open(await shown.identifier(message.node), message.byKey);
      case "open":
        return open(await shown.target(message.path, "range"), message.byKey);
      case "expand":
        return shown.expand(message.path).finally(() => background(this.post()));
      case "centre":
        return this.centre(await shown.target(message.path, "selectionRange"));
    }
  }

  private async centre(name: Target | undefined): Promise<void> {
    const found = name && (await Exploration.at(this.server, name.document, name.range.start));
    if (found) await this.show(found, await goTo(name.document, name.range, { preserveFocus: true }), false);
    else inform("that method is no longer there.");
  }
}

async function open(target: Target | undefined, byKey: boolean): Promise<void> {
  if (target) await goTo(target.document, target.range, { preserveFocus: byKey });
}
