import * as vscode from "vscode";
import { describeHealth, type Health } from "./health";
import type { Server } from "./server/server";
import { plain } from "./text";

export function showStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Concept Search";

  function update(health: Health): void {
    const { icon, brief, detail, severity } = describeHealth(health);
    const missing = health.state === "missing";
    item.text = `$(${icon}) Concept Search${brief && `: ${brief}`}`;
    item.tooltip = plain(`${detail}\nClick to ${missing ? "set it up" : "open the log"}`);
    item.command = missing ? "conceptSearch.setUpServer" : "conceptSearch.showLog";
    item.backgroundColor = severity && new vscode.ThemeColor(`statusBarItem.${severity}Background`);
  }

  update(server.health);
  item.show();
  return vscode.Disposable.from(item, server.onHealth(update));
}
