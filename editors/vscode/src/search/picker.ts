import * as vscode from "vscode";
import { describeHealth } from "../health";
import { background, reportError } from "../log";
import { goTo } from "../navigation";
import type { Answer } from "../protocol";
import type { Server } from "../server/server";
import { messageOf, oneLine, sentence } from "../text";
import { type FilterButton, filterButtons, KEEP_BUTTON } from "./buttons";
import { hasWords, toggleFilter } from "./filters";
import type { History } from "./history";
import type { KeptResults } from "./keptResults";
import { LiveQuery, type Outcome } from "./liveQuery";
import { Preview } from "./preview";
import { historyRows, noticeRow, resultRows, type Row, turnOffSorting } from "./rows";

const TITLE = "Concept Search";
const MAX_SELECTION = 500;

/** One search, from opening the QuickPick to closing it. */
export class Picker {
  isOpen = true;
  private readonly input = vscode.window.createQuickPick<Row>();
  private readonly sortingIsOff = turnOffSorting(this.input);
  private readonly editor = vscode.window.activeTextEditor;
  private readonly preview = new Preview();
  private readonly listeners: vscode.Disposable[];
  private query?: LiveQuery;
  private buttonState = "";

  constructor(
    private readonly server: Server,
    private readonly history: History,
    private readonly kept: KeptResults,
  ) {
    const input = this.input;
    input.placeholder = "Describe the code you are looking for";
    input.value = oneLine(this.editor?.document.getText(this.editor.selection) ?? "").slice(0, MAX_SELECTION);
    this.listeners = [
      input.onDidChangeValue(() => this.search()),
      input.onDidChangeActive(([row]) => this.preview.show(row?.result)),
      input.onDidAccept(() => attempt(this.accept(vscode.ViewColumn.Active))),
      input.onDidTriggerButton((button) => {
        if (button === KEEP_BUTTON) attempt(this.keep());
        else this.setText(toggleFilter(input.value, (button as FilterButton).filter));
      }),
      input.onDidTriggerItemButton(({ item }) => {
        attempt(item.query ? this.forget(item.query) : this.choose(item, vscode.ViewColumn.Beside));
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
    const row = activeItems.find((active) => items.includes(active)) ?? items[0];
    if (row && this.isOpen && query === this.query) await this.choose(row, column);
  }

  async keep(): Promise<void> {
    const query = this.query;
    await query?.answered;
    if (!query?.answer?.results.length || !this.isOpen) return;
    await this.close();
    await this.history.add(query.text);
    await this.kept.show(query.text, query.answer);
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
      this.setText(query);
    } else if (command) {
      await this.close();
      await vscode.commands.executeCommand(command);
    } else if (result) {
      background(this.history.add(this.input.value));
      // Restoring first lets Go Back return to where the search began.
      await this.close();
      await goTo(vscode.Uri.parse(result.uri), result.selectionRange, { viewColumn, preview: false });
    }
  }

  private async forget(query: string): Promise<void> {
    await this.history.remove(query);
    this.showStart();
  }

  private setText(text: string): void {
    this.input.value = text;
    this.search();
  }

  private search(): void {
    const text = this.input.value.trim();
    if (text === this.query?.text) return;
    this.query?.dispose();
    this.query = hasWords(text)
      ? new LiveQuery(this.server, text, (outcome) => this.show(outcome))
      : undefined;
    this.input.busy = this.query !== undefined;
    if (!this.query) this.showStart();
    this.showButtons();
    this.showTitle();
  }

  private showStart(): void {
    const problem = this.server.health.state === "starting" ? undefined : this.problemRow();
    this.input.items = problem ? [problem] : historyRows(this.history.queries);
  }

  private show(outcome: Outcome): void {
    const isRefresh = !this.input.busy;
    const [active] = this.input.activeItems;
    const hasMoved = isRefresh && active !== this.input.items[0];
    const rows =
      "answer" in outcome
        ? this.answerRows(outcome.answer)
        : [this.problemRow() ?? noticeRow("warning", sentence(outcome.failure))];
    this.input.busy = false;
    this.input.items = rows;
    // A refresh leaves the user on the result that they were reading.
    const same =
      hasMoved &&
      rows.find((row) => row.detail === active?.detail && row.description === active?.description);
    if (same) this.input.activeItems = [same];
    this.showTitle();
  }

  private answerRows({ results, complete, filesTotal }: Answer): Row[] {
    if (results.length > 0) return resultRows(results, this.sortingIsOff);
    if (!complete) return [noticeRow("sync", "Nothing yet: the workspace is still being indexed")];
    if (!vscode.workspace.workspaceFolders) return [noticeRow("info", "Open a folder to search it")];
    return [noticeRow("info", filesTotal === 0 ? "Found no Java files in the workspace" : "No results")];
  }

  private problemRow(): Row | undefined {
    const { health } = this.server;
    const { detail } = describeHealth(health);
    switch (health.state) {
      case "missing":
        return noticeRow("warning", detail, { title: "set it up", command: "conceptSearch.setUpServer" });
      case "stopped":
        return noticeRow("error", detail, {
          title: "restart the server",
          command: "conceptSearch.restartServer",
        });
      case "error":
        return noticeRow("error", detail, { title: "open the log", command: "conceptSearch.showLog" });
      case "starting":
      case "installing":
        return noticeRow("sync", detail);
      default:
        return undefined;
    }
  }

  private showTitle(): void {
    const { health } = this.server;
    const indexing = health.state === "files" || health.state === "vectors";
    this.input.title = indexing ? `${describeHealth(health).detail}. Results will improve.` : TITLE;
  }

  private showButtons(): void {
    const buttons = filterButtons(this.input.value, this.editor?.document.uri);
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
