import * as vscode from "vscode";
import type { Result } from "../protocol";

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

export function fullName({ container, name }: Result): string {
  return container ? `${container}.${name}` : name;
}

export function place(result: Result): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(result.uri))}:${result.selectionRange.start.line + 1}`;
}
