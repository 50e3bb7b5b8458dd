import * as vscode from "vscode";
import type { GraphPanel } from "../graph/panel";
import { goToResult } from "../navigation";
import type { Answer, Question, Result } from "../protocol";
import { afterEdits } from "../ranges";
import type { Server } from "../server/server";
import { count, oneLine, plain } from "../text";
import { fullName, hasGraph, kindIcon, place, similarTo, withWhy } from "./labels";
import { shortArtifact } from "./paths";

const VIEW = "conceptSearch.results";

/** The side panel: one search's results, to work through one by one. */
export class KeptResults implements vscode.TreeDataProvider<Result>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private readonly editListener = vscode.workspace.onDidChangeTextDocument((edit) => this.follow(edit));
  private kept?: { question: Question; answer: Answer };
  private results: Result[] = [];

  constructor(
    private readonly server: Server,
    private readonly graph: GraphPanel,
  ) {}

  async show(question: Question, answer: Answer): Promise<void> {
    this.kept = { question, answer };
    await this.setResults(answer.results);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  async refresh(): Promise<void> {
    if (this.kept) await this.show(this.kept.question, await this.server.ask(this.kept.question));
  }

  async clear(): Promise<void> {
    this.kept = undefined;
    await this.setResults([]);
  }

  /** The focus stays in the list: in the editor, Delete would erase the selected name. */
  async open(result: Result): Promise<void> {
    await goToResult(result, { preview: true, preserveFocus: true });
  }

  async showGraph(result: Result): Promise<void> {
    if (!this.kept) return;
    await this.view.reveal(result, { focus: true });
    await this.graph.showResult(result, this.kept.question, { preserveFocus: true });
  }

  async step(direction: 1 | -1): Promise<void> {
    const [selected] = this.view.selection;
    const index = selected ? this.results.indexOf(selected) + direction : Math.min(direction, 0);
    const result = this.results.at(index % this.results.length);
    if (!result) return;
    await this.view.reveal(result, { focus: true });
    await this.open(result);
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
    const facts = [
      fullName(result),
      oneLine(result.signature),
      result.summary,
      place(result, "full"),
      result.why,
    ];
    const owner = [result.container, result.library && shortArtifact(result.library)]
      .filter(Boolean)
      .join(" in ");
    item.description = plain(withWhy(owner || place(result, "short"), result));
    item.contextValue = hasGraph(result) ? "hasGraph" : undefined;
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
    this.view.message = plain(this.heading());
    this.changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "conceptSearch.hasResults", this.kept !== undefined);
  }

  private heading(): string {
    if (!this.kept) return "";
    const { question, answer } = this.kept;
    const asked = "query" in question ? `“${question.query}”` : similarTo(question, answer);
    const caveat = answer.complete ? "" : ", found before indexing ended";
    return `${count(this.results.length, "result")} for ${asked}${caveat}`;
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.languageId !== "java") return;
    const isEdited = (uri: string) => vscode.Uri.parse(uri).toString() === document.uri.toString();
    for (const result of this.results) {
      if (isEdited(result.uri)) result.selectionRange = afterEdits(result.selectionRange, contentChanges);
    }
    // So that a refresh asks about the same code.
    const question = this.kept?.question;
    if (question && "uri" in question && isEdited(question.uri))
      question.range = afterEdits(question.range, contentChanges);
  }
}
