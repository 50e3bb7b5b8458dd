/** The buttons in the picker's title bar. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { Scope } from "../protocol";
import { folderFilter, hasFilter, toggleFilter } from "./filters";

export interface PromptButton extends vscode.QuickInputButton {
  /** Gives the box's new text. */
  press(text: string): string;
}

const TURNED_ON = new vscode.ThemeIcon("filter-filled");

export const KEEP_BUTTON: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("pin"),
  tooltip: "Keep Results (Alt+Enter)",
};

/** Goes round: no scope, libraries, all. */
export function scopeButton(
  scope: Scope | undefined,
  change: (text: string, scope: Scope | undefined) => string,
): PromptButton {
  const button = (iconPath: vscode.ThemeIcon, tooltip: string, next?: Scope): PromptButton => ({
    iconPath,
    tooltip,
    press: (text) => change(text, next),
  });
  if (scope === "libraries") return button(TURNED_ON, "Search Workspace and Libraries", "all");
  if (scope === "all") return button(TURNED_ON, "Turn Off: Libraries");
  return button(new vscode.ThemeIcon("library"), "Search Libraries", "libraries");
}

export function filterButtons(query: string, file: vscode.Uri | undefined): PromptButton[] {
  const button = (icon: string, title: string, filter: string): PromptButton => {
    const press = (text: string) => toggleFilter(text, filter);
    return hasFilter(query, filter)
      ? { iconPath: TURNED_ON, tooltip: `Turn Off: ${title}`, press }
      : { iconPath: new vscode.ThemeIcon(icon), tooltip: title, press };
  };
  const folder = file && folderOf(file);
  return [
    button("symbol-method", "Only Methods", "kind:method"),
    button("symbol-class", "Only Types", "kind:type"),
    button("beaker-stop", "Leave Out Tests", "tests:no"),
    ...(folder ? [button("folder", "Only This File's Folder", folderFilter(folder))] : []),
  ];
}

/** Absolute, because a relative folder would also match in another root or module. */
function folderOf(file: vscode.Uri): string | undefined {
  if (!vscode.workspace.getWorkspaceFolder(file)) return undefined;
  return path.dirname(file.fsPath).replaceAll(path.sep, "/");
}
