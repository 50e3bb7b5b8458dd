import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Settings } from "./protocol";
import { faultsIn } from "./schema";

export const SECTION = "conceptSearch";

/** The other functions here take the settings' types on trust, so this comes first. */
export function settingFaults(): string {
  const configuration = vscode.workspace.getConfiguration();
  return faultsIn((setting) => configuration.get(setting));
}

export function serverSettings(): Settings {
  return {
    model: trustedPath(read("model", "")),
    exclude: read("exclude", []),
    useIgnoreFiles: read("useIgnoreFiles", true),
    workers: read("workers", 0),
    libraries: read<string[]>("libraries", []).map(trustedPath).filter(Boolean),
    jdk: trustedPath(read("jdk", "")),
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

function trustedPath(setting: string): string {
  const value = expandHome(setting);
  if (!value || path.isAbsolute(value)) return value;
  // Even in the user's own settings, a relative path lets the workspace supply the file.
  const [root] = workspaceFolders();
  return root && vscode.workspace.isTrusted ? path.join(root, value) : "";
}

function expandHome(value: string): string {
  return value.trim().replace(/^~(?=$|[/\\])/, () => homedir());
}

function read<T>(name: string, fallback: T): T {
  return vscode.workspace.getConfiguration(SECTION).get<T | null>(name) ?? fallback;
}
