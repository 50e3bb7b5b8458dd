import * as vscode from "vscode";
import type { GraphPanel } from "../graph/panel";
import { goToResult } from "../navigation";
import type { Answer, Question, Result } from "../protocol";
import type { Server } from "../server/server";
import { Snapshots } from "../snapshots";
import { clipped, count, oneLine, plain } from "../text";
import { hasGraph, kindIcon, place, similarTo } from "./labels";
import { shortArtifact } from "./paths";
import { fullName, matchedLine, narrowed, withFacts } from "./wording";

const VIEW = "conceptSearch.results";
const MAX_HEADING = 120;

/** The side panel: one search's results, to work through one by one. */
export class KeptResults implements vscode.TreeDataProvider<Result>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private kept?: { question: Question; answer: Answer; narrowing: string };
  private results: Result[] = [];
  private searches = 0;
  private snapshots = new Snapshots([]);

  constructor(
    private readonly server: Server,
    private readonly graph: GraphPanel,
  ) {}

  async show(question: Question, answer: Answer, narrowing: string): Promise<void> {
    this.searches++;
    this.kept = { question, answer, narrowing };
    const places = "uri" in question ? [question, ...answer.results] : answer.results;
    this.snapshots = new Snapshots(places.map(({ uri }) => vscode.Uri.parse(uri)));
    await this.setResults(narrowed(answer.results, narrowing));
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  async refresh(): Promise<void> {
    let question = this.kept?.question;
    if (!question) return;
    if ("uri" in question) {
      const range = await this.snapshots.rangeNow(vscode.Uri.parse(question.uri), question.range);
      question = { ...question, range };
    }
    await this.show(question, await this.server.ask(question), this.kept?.narrowing ?? "");
  }

  async clear(): Promise<void> {
    this.kept = undefined;
    this.snapshots = new Snapshots([]);
    await this.setResults([]);
  }

  /** The focus stays in the list: in the editor, Delete would erase the selected name. */
  async open(result: Result): Promise<void> {
    await goToResult(await this.current(result), { preview: true, preserveFocus: true });
  }

  async showGraph(result: Result): Promise<void> {
    if (!this.kept) return;
    await this.view.reveal(result, { focus: true });
    await this.graph.showResult(await this.current(result), this.kept.question, { preserveFocus: true });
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
    const owner = [result.container, result.library && shortArtifact(result.library)]
      .filter(Boolean)
      .join(" in ");
    // Without an id, a result would inherit the selection of an earlier search's result of that name.
    item.id = `${this.searches}:${this.kept?.answer.results.indexOf(result) ?? 0}`;
    const facts = [result.route, matchedLine(result), result.why];
    item.description = plain(withFacts(owner || place(result, "short"), ...facts));
    item.contextValue = hasGraph(result) ? "hasGraph" : undefined;
    item.iconPath = kindIcon(result);
    item.command = { title: "Open", command: "conceptSearch.openResult", arguments: [result] };
    return item;
  }

  async resolveTreeItem(item: vscode.TreeItem, result: Result): Promise<vscode.TreeItem> {
    const where = place(await this.current(result), "full");
    const { route, signature, summary, why } = result;
    const facts = [fullName(result), route, oneLine(signature), summary, where, matchedLine(result), why];
    item.tooltip = plain(facts.filter(Boolean).join("\n"));
    return item;
  }

  dispose(): void {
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
    const { question, answer, narrowing } = this.kept;
    const asked =
      "query" in question ? `“${clipped(question.query, MAX_HEADING)}”` : similarTo(question, answer);
    return [
      `${count(this.results.length, "result")} for ${asked}`,
      narrowing && `narrowed to “${clipped(narrowing, MAX_HEADING)}”`,
      answer.doubt && "none of them a good match",
      !answer.complete && "found before indexing ended",
    ]
      .filter(Boolean)
      .join(", ");
  }

  /** The result, at the place where its name and its match stand now. */
  private async current(result: Result): Promise<Result> {
    const file = vscode.Uri.parse(result.uri);
    const selectionRange = await this.snapshots.rangeNow(file, result.selectionRange);
    const matchRange = result.matchRange && (await this.snapshots.rangeNow(file, result.matchRange));
    return { ...result, selectionRange, matchRange };
  }
}
