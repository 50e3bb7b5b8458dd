/** The buttons in the picker's title bar. */
import * as path from "node:path";
import * as vscode from "vscode";
import { folderFilter, hasFilter } from "./filters";

export interface FilterButton extends vscode.QuickInputButton {
  filter: string;
}

export const KEEP_BUTTON: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("pin"),
  tooltip: "Keep Results (Alt+Enter)",
};

export function filterButtons(query: string, file: vscode.Uri | undefined): FilterButton[] {
  const button = (icon: string, title: string, filter: string): FilterButton =>
    hasFilter(query, filter)
      ? { iconPath: new vscode.ThemeIcon("filter-filled"), tooltip: `Turn Off: ${title}`, filter }
      : { iconPath: new vscode.ThemeIcon(icon), tooltip: title, filter };
  const folder = file && folderOf(file);
  return [
    button("symbol-method", "Only Methods", "kind:method"),
    button("symbol-class", "Only Types", "kind:type"),
    button("beaker-stop", "Leave Out Tests", "tests:no"),
    ...(folder ? [button("folder", "Only This File's Folder", folderFilter(folder))] : []),
  ];
}

function folderOf(file: vscode.Uri): string | undefined {
  if (!vscode.workspace.getWorkspaceFolder(file)) return undefined;
  const folder = path.posix.dirname(vscode.workspace.asRelativePath(file, false));
  return folder === "." ? undefined : folder;
}
