import * as vscode from "vscode";
import type { Range } from "./protocol";

export function editorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Opens a file with a name in it selected. */
export async function goTo(
  uri: vscode.Uri,
  name: Range,
  options: vscode.TextDocumentShowOptions,
): Promise<void> {
  const selection = editorRange(name);
  const editor = await vscode.window.showTextDocument(uri, { ...options, selection });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
