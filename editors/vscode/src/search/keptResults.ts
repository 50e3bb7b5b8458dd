import * as vscode from "vscode";
import { goTo } from "../navigation";
import type { Answer, Result } from "../protocol";
import { afterEdits } from "../ranges";
import type { Server } from "../server/server";
import { count, oneLine, plain } from "../text";
import { fullName, kindIcon, place } from "./labels";

const VIEW = "conceptSearch.results";

/** The side panel: one search's results, to work through one by one. */
export class KeptResults implements vscode.TreeDataProvider<Result>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private readonly editListener = vscode.workspace.onDidChangeTextDocument((edit) => this.follow(edit));
  private query = "";
  private complete = true;
  private results: Result[] = [];

  constructor(private readonly server: Server) {}

  async show(query: string, { results, complete }: Answer): Promise<void> {
    this.query = query;
    this.complete = complete;
    await this.setResults(results);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  async refresh(): Promise<void> {
    if (this.query) await this.show(this.query, await this.server.search(this.query));
  }

  async clear(): Promise<void> {
    this.query = "";
    await this.setResults([]);
  }

  async open(result: Result, preserveFocus = true): Promise<void> {
    await goTo(vscode.Uri.parse(result.uri), result.selectionRange, { preview: true, preserveFocus });
  }

  async step(direction: 1 | -1): Promise<void> {
    const [selected] = this.view.selection;
    const index = selected ? this.results.indexOf(selected) + direction : Math.min(direction, 0);
    const result = this.results.at(index % this.results.length);
    if (!result) return;
    await this.view.reveal(result);
    await this.open(result, false);
  }

  async dismiss(result = this.view.selection[0]): Promise<void> {
    if (!result) return;
    const wasSelected = this.view.selection.includes(result);
    const index = this.results.indexOf(result);
    await this.setResults(this.results.filter((other) => other !== result));
    const next = this.results[index] ?? this.results.at(-1);
    if (!next || !wasSelected) return;
    await this.view.reveal(next, { focus: true });
    await this.open(next);
  }

  getChildren(parent?: Result): Result[] {
    return parent ? [] : this.results;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(result: Result): vscode.TreeItem {
    const item = new vscode.TreeItem(plain(result.name));
    const facts = [fullName(result), oneLine(result.signature), result.summary, place(result)];
    item.description = plain(result.container || place(result));
    item.tooltip = plain(facts.filter(Boolean).join("\n"));
    item.iconPath = kindIcon(result);
    item.command = { title: "Open", command: "conceptSearch.openResult", arguments: [result] };
    return item;
  }

  dispose(): void {
    this.editListener.dispose();
    this.view.dispose();
  }

  private async setResults(results: Result[]): Promise<void> {
    this.results = results;
    const caveat = this.complete ? "" : ", found before indexing ended";
    this.view.message = plain(`${count(results.length, "result")} for “${this.query}”${caveat}`);
    this.changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "conceptSearch.hasResults", this.query !== "");
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.languageId !== "java") return;
    const file = document.uri.toString();
    for (const result of this.results) {
      if (vscode.Uri.parse(result.uri).toString() !== file) continue;
      result.selectionRange = afterEdits(result.selectionRange, contentChanges);
    }
  }
}
