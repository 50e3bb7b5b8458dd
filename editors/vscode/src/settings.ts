import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Settings } from "./protocol";

export const SECTION = "conceptSearch";

export function serverSettings(): Settings {
  return {
    model: modelFolder(),
    exclude: read("exclude", []),
    useIgnoreFiles: read("useIgnoreFiles", true),
    workers: read("workers", 0),
  };
}

export function maxResults(): number {
  return read("maxResults", 30);
}

/** These have machine scope, so VS Code ignores a workspace's values. */
export function executableSetting(name: "serverPath" | "pythonPath"): string {
  return expandHome(read(name, ""));
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

function modelFolder(): string {
  const model = expandHome(read("model", ""));
  if (!model || path.isAbsolute(model)) return model;
  // Even in the user's own settings, a relative path lets the workspace supply the model.
  const [root] = workspaceFolders();
  return root && vscode.workspace.isTrusted ? path.join(root, model) : "";
}

function expandHome(value: string): string {
  return value.trim().replace(/^~(?=$|[/\\])/, () => homedir());
}

function read<T>(name: string, fallback: T): T {
  return vscode.workspace.getConfiguration(SECTION).get<T | null>(name) ?? fallback;
}
