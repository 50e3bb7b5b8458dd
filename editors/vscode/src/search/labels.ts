import * as vscode from "vscode";
import type { Answer, Result, SimilarQuestion } from "../protocol";
import { folderAndFile, shortArtifact, shortPath } from "./paths";

/** Each kind's icon, and the name of its colour in the theme. */
const ICONS = new Map(
  Object.entries({
    class: ["symbol-class", "class"],
    interface: ["symbol-interface", "interface"],
    enum: ["symbol-enum", "enumerator"],
    record: ["symbol-class", "class"],
    annotation: ["symbol-interface", "interface"],
    method: ["symbol-method", "method"],
    constructor: ["symbol-constructor", "constructor"],
    field: ["symbol-field", "field"],
    enumConstant: ["symbol-enum-member", "enumeratorMember"],
  } as const),
);

export function kindIcon(result: Result): vscode.ThemeIcon {
  const [icon, colour] = ICONS.get(result.kind) ?? ["symbol-misc", "text"];
  return new vscode.ThemeIcon(icon, new vscode.ThemeColor(`symbolIcon.${colour}Foreground`));
}

export function hasGraph({ kind }: Result): boolean {
  return kind === "method" || kind === "constructor";
}

/** A library's result is placed in its artifact: the path in the cache would say nothing. */
export function place(result: Result, form: "short" | "full"): string {
  const { uri, library, internal, matchRange, selectionRange } = result;
  const file = vscode.Uri.parse(uri);
  const line = (matchRange ?? selectionRange).start.line + 1;
  if (library) {
    const artifact = (form === "short" ? shortArtifact(library) : library) + (internal ? ", not public" : "");
    return `${artifact} › ${folderAndFile(file.path)}:${line}`;
  }
  if (file.scheme === "untitled") return `${file.path}:${line}`;
  const relative = vscode.workspace.asRelativePath(file);
  return `${form === "short" ? shortPath(relative) : relative}:${line}`;
}

export function similarTo({ scope }: SimilarQuestion, answer?: Answer): string {
  const where = { workspace: "", libraries: " in libraries", all: " in workspace and libraries" };
  return `${answer?.subject ? `code similar to ${answer.subject}` : "similar code"}${where[scope ?? "workspace"]}`;
}
