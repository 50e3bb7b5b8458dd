import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { GraphPanel } from "../graph/panel";
import { background, reportError } from "../log";
import { goToResult } from "../navigation";
import type { Answer, Question } from "../protocol";
import type { Server } from "../server/server";
import { messageOf, sentence } from "../text";
import { KEEP_BUTTON, type PromptButton } from "./buttons";
import { withFiltersOf } from "./filters";
import type { History } from "./history";
import type { KeptResults } from "./keptResults";
import { LiveQuery, type Outcome } from "./liveQuery";
import { emptyRow, problemRow, titleFor, withNotes } from "./notices";
import { Preview } from "./preview";
import type { Prompt } from "./prompts";
import {
  historyRows,
  isSameResult,
  noticeRow,
  resultRows,
  type Row,
  SHOW_GRAPH,
  turnOffSorting,
} from "./rows";
import { narrowed } from "./wording";

/** One search, from opening the QuickPick to closing it. */
export class Picker {
  isOpen = true;
  private readonly input = vscode.window.createQuickPick<Row>();
  private readonly sortingIsOff = turnOffSorting(this.input);
  private readonly preview = new Preview();
  private readonly listeners: vscode.Disposable[];
  private query?: LiveQuery;
  /** The answer in the list, which may be to an earlier query. */
  private listed?: Answer;
  private buttonState = "";

  constructor(
    private readonly prompt: Prompt,
    private readonly server: Server,
    private readonly history: History,
    private readonly kept: KeptResults,
    private readonly graph: GraphPanel,
  ) {
    const input = this.input;
    input.placeholder = prompt.placeholder;
    input.value = prompt.firstText;
    input.matchOnDescription = input.matchOnDetail = prompt.narrows;
    this.listeners = [
      input.onDidChangeValue(() => this.changed()),
      input.onDidChangeActive(([row]) => this.preview.show(row?.result)),
      input.onDidAccept(() => attempt(this.accept(vscode.ViewColumn.Active))),
      input.onDidTriggerButton((button) => {
        if (button === KEEP_BUTTON) attempt(this.keep());
        else this.setText((button as PromptButton).press(input.value));
      }),
      input.onDidTriggerItemButton(({ item, button }) => {
        if (item.query) attempt(this.forget(item.query));
        else if (button === SHOW_GRAPH) attempt(this.showGraph(item));
        else attempt(this.choose(item, vscode.ViewColumn.Beside));
      }),
      input.onDidHide(() => background(this.close())),
      server.onHealth(() => {
        this.showTitle();
        if (!this.query) this.showStart();
      }),
    ];
    this.search();
    input.show();
    setPicking(true);
  }

  async accept(column: vscode.ViewColumn): Promise<void> {
    // Enter may come before the answer to the last keystroke, while the list is still an older one.
    const query = this.query;
    await query?.answered;
    // The active row belongs to that older list until VS Code has drawn the new one.
    const { items, activeItems } = this.input;
    const first = items.find((item) => item.alwaysShow);
    const row = activeItems.find((active) => items.includes(active)) ?? first;
    if (row && this.isOpen && query === this.query) await this.choose(row, column);
  }

  async keep(): Promise<void> {
    const query = this.query;
    await query?.answered;
    const { narrowing } = this;
    if (!query?.answer || narrowed(query.answer.results, narrowing).length === 0 || !this.isOpen) return;
    await this.finish();
    await this.kept.show(query.question, query.answer, narrowing);
  }

  /**
   * The editor is put back while the picker is still up, which is why Escape is bound to this.
   * Changing the editor's file afterwards would drop the focus that it has just got back.
   */
  async close(): Promise<void> {
    if (!this.isOpen) return;
    this.isOpen = false;
    setPicking(false);
    this.query?.dispose();
    for (const listener of this.listeners) listener.dispose();
    try {
      await this.preview.restore();
    } finally {
      this.input.dispose();
    }
  }

  private async choose({ result, query, command }: Row, viewColumn: vscode.ViewColumn): Promise<void> {
    if (query) {
      this.setText(withFiltersOf(this.input.value, query));
    } else if (command) {
      await this.close();
      await vscode.commands.executeCommand(command);
    } else if (result) {
      await this.finish();
      await goToResult(result, { viewColumn, preview: false });
    }
  }

  private async showGraph({ result }: Row): Promise<void> {
    const question = this.query?.question;
    if (!result || !question) return;
    await this.finish();
    await this.graph.showResult(result, question);
  }

  /** For a search that led somewhere. Closing before a jump lets Go Back return to where the search began. */
  private async finish(): Promise<void> {
    const question = this.query?.question;
    if (question && "query" in question) background(this.history.add(question.query));
    await this.close();
  }

  private async forget(query: string): Promise<void> {
    await this.history.remove(query);
    this.showStart();
  }

  /** VS Code could narrow the list too, but would not say which rows are left. */
  private get narrowing(): string {
    return this.prompt.narrows ? this.input.value.trim() : "";
  }

  private changed(): void {
    this.search();
    if (this.prompt.narrows && this.query?.answer) this.listResults(this.query.question, this.query.answer);
  }

  private setText(text: string): void {
    this.input.value = text;
    this.search();
  }

  private search(): void {
    const question = this.prompt.question(this.input.value);
    if (question && isDeepStrictEqual(question, this.query?.question)) return;
    this.query?.dispose();
    this.query = question && new LiveQuery(this.server, question, (outcome) => this.show(question, outcome));
    this.input.busy = this.query !== undefined;
    if (!this.query) this.showStart();
    this.showButtons();
    this.showTitle();
  }

  private showStart(): void {
    const { health } = this.server;
    const problem = health.state === "starting" ? undefined : problemRow(health);
    this.list(problem ? [problem] : historyRows(this.history.queries));
  }

  private show(question: Question, outcome: Outcome): void {
    const isRefresh = !this.input.busy;
    const [active] = this.input.activeItems;
    const hasMoved = isRefresh && active && active !== this.input.items[0];
    this.input.busy = false;
    if ("failure" in outcome) {
      this.list([problemRow(this.server.health) ?? noticeRow("warning", sentence(outcome.failure))]);
    } else {
      this.listResults(question, outcome.answer);
    }
    // A refresh leaves the user on the result that they were reading.
    const same = hasMoved && this.input.items.find((row) => isSameResult(row, active));
    if (same) this.input.activeItems = [same];
    this.showTitle();
  }

  private listResults(question: Question, answer: Answer): void {
    const rows = resultRows(narrowed(answer.results, this.narrowing), this.sortingIsOff);
    this.list(rows.length > 0 ? rows : [emptyRow(question, answer)], answer);
  }

  private list(rows: Row[], answer?: Answer): void {
    this.listed = answer;
    this.input.items = withNotes(this.input, rows, answer, this.query?.question);
  }

  private showTitle(): void {
    this.input.title = titleFor(this.server.health, this.query?.question, this.listed);
  }

  private showButtons(): void {
    const buttons = this.prompt.buttons(this.input.value);
    const state = buttons.map((button) => button.tooltip).join();
    // Setting the buttons redraws them, which would flicker at every keystroke.
    if (state !== this.buttonState) this.input.buttons = [...buttons, KEEP_BUTTON];
    this.buttonState = state;
  }
}

function setPicking(value: boolean): void {
  background(vscode.commands.executeCommand("setContext", "conceptSearch.picking", value));
}

function attempt(action: Promise<void>): void {
  action.catch((error: unknown) => reportError(messageOf(error)));
}
