import * as vscode from "vscode";
import { documentOf } from "../libraries/files";
import { background } from "../log";
import { editorRange } from "../navigation";
import type { Result } from "../protocol";
import { copyOf, deleteCopies } from "./previewFiles";

// Long enough to skip the rows that pass by while typing, or while an arrow key is held.
const DELAY_MS = 120;

/** Shows results behind the picker without moving any cursor, and puts the editor back afterwards. */
export class Preview {
  private readonly column: vscode.ViewColumn;
  /** Not the tab itself: VS Code replaces its Tab objects when tabs open or close. */
  private readonly activeIndex: number;
  private readonly filesBefore: Set<string | undefined>;
  private readonly hadPreviewTab: boolean;
  /** The first visible line of each file that was shown, before it was scrolled. */
  private readonly topLines = new Map<string, number>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    // High-contrast themes draw an outline instead.
    outlineColor: new vscode.ThemeColor("editor.findMatchHighlightBorder"),
    outlineStyle: "dotted",
    outlineWidth: "1px",
  });
  private timer?: NodeJS.Timeout;
  private showing = Promise.resolve();

  constructor() {
    const group = vscode.window.tabGroups.activeTabGroup;
    this.column = group.viewColumn;
    this.activeIndex = group.tabs.findIndex((tab) => tab.isActive);
    this.filesBefore = new Set(group.tabs.map(fileOf));
    this.hadPreviewTab = group.tabs.some((tab) => tab.isPreview);
  }

  show(result: Result | undefined): void {
    clearTimeout(this.timer);
    if (!result) return;
    this.timer = setTimeout(() => {
      const shown = this.showing.then(() => this.reveal(result));
      background(shown);
      this.showing = shown.catch(() => undefined);
    }, DELAY_MS);
  }

  async restore(): Promise<void> {
    clearTimeout(this.timer);
    await this.showing;
    this.highlight.dispose();
    if (this.topLines.size === 0) return;
    await this.closeOurTabs();
    for (const [file, line] of this.topLines) {
      if (this.filesBefore.has(file)) await scrollTo(await this.open(file), line);
    }
    await this.activateOriginalTab();
    const copies = [...this.topLines.keys()].filter((file) => !this.filesBefore.has(file));
    deleteCopies(copies.map((file) => vscode.Uri.parse(file)));
  }

  private async activateOriginalTab(): Promise<void> {
    const tab = this.tabs[this.activeIndex];
    if (!tab || tab.isActive) return;
    const file = fileOf(tab);
    if (file) await this.open(file);
    else await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", this.activeIndex);
  }

  private get tabs(): readonly vscode.Tab[] {
    return vscode.window.tabGroups.all.find((group) => group.viewColumn === this.column)?.tabs ?? [];
  }

  private async reveal(result: Result): Promise<void> {
    const document = documentOf(result);
    const file = (this.filesBefore.has(document.toString()) ? document : copyOf(document)).toString();
    const editor = await this.open(file);
    if (!this.topLines.has(file)) this.topLines.set(file, topLine(editor));
    const found = editorRange(result.matchRange ?? result.selectionRange);
    editor.setDecorations(this.highlight, [found]);
    // The picker covers the upper part of the editor.
    const visibleLines = (editor.visibleRanges.at(-1)?.end.line ?? 0) - topLine(editor);
    const centre = Math.max(0, found.start.line - Math.floor(visibleLines / 6));
    editor.revealRange(new vscode.Range(centre, 0, centre, 0), vscode.TextEditorRevealType.InCenter);
    await this.closeOurTabs(file);
  }

  private async open(file: string): Promise<vscode.TextEditor> {
    // A group has one preview tab. If the user has one, ours must not take its place.
    const preview = !this.hadPreviewTab || this.filesBefore.has(file);
    return vscode.window.showTextDocument(vscode.Uri.parse(file), {
      viewColumn: this.column,
      preserveFocus: true,
      preview,
    });
  }

  private async closeOurTabs(except?: string): Promise<void> {
    const ours = this.tabs.filter((tab) => {
      const file = fileOf(tab);
      return file && file !== except && this.topLines.has(file) && !this.filesBefore.has(file);
    });
    if (ours.length > 0) await vscode.window.tabGroups.close(ours, true);
  }
}

function fileOf(tab: vscode.Tab): string | undefined {
  return tab.input instanceof vscode.TabInputText ? tab.input.uri.toString() : undefined;
}

function topLine(editor: vscode.TextEditor): number {
  return editor.visibleRanges[0]?.start.line ?? 0;
}

/** `revealRange` would add a margin above the line. */
async function scrollTo(editor: vscode.TextEditor, line: number): Promise<void> {
  const lines = line - topLine(editor);
  if (lines === 0) return;
  await vscode.commands.executeCommand("editorScroll", {
    to: lines > 0 ? "down" : "up",
    by: "line",
    value: Math.abs(lines),
  });
}
