/** Keeps the graph and the code in different editor groups, so that neither hides the other. */
import * as vscode from "vscode";
import { GRAPH_VIEW } from "./messages";

/** Where to open code: the active group, unless that shows the graph. */
export function codeColumn(): vscode.ViewColumn {
  const { all, activeTabGroup: active } = vscode.window.tabGroups;
  if (!showsGraph(active)) return active.viewColumn;
  const others = all.map((group) => group.viewColumn).filter((column) => column !== active.viewColumn);
  return others.findLast((column) => column < active.viewColumn) ?? others[0] ?? vscode.ViewColumn.Beside;
}

/** For the picker, which previews and opens in the active group. */
export async function leaveGraph(): Promise<void> {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  if (!showsGraph(activeTabGroup)) return;
  const command = all.length > 1 ? "focusPreviousGroup" : "newGroupLeft";
  await vscode.commands.executeCommand(`workbench.action.${command}`);
}

/** Where the graph may be: where it is, unless the code is there too. */
export function graphColumn(code?: vscode.ViewColumn, graph?: vscode.ViewColumn): vscode.ViewColumn {
  return graph !== undefined && graph !== code ? graph : vscode.ViewColumn.Beside;
}

function showsGraph({ activeTab }: vscode.TabGroup): boolean {
  // VS Code puts a prefix of its own before the type.
  return activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith(GRAPH_VIEW);
}
