import * as vscode from "vscode";
import { codeColumn } from "./graph/placement";
import { SOURCE_DOCUMENTS, SOURCES } from "./languages";
import { documentOf, fileBehind } from "./libraries/files";
import type { Position, Range, Result } from "./protocol";

export function editorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function protocolPosition({ line, character }: vscode.Position): Position {
  return { line, character };
}

export function protocolRange({ start, end }: vscode.Range): Range {
  return { start: protocolPosition(start), end: protocolPosition(end) };
}

/** The active editor, if it holds Java or Kotlin that the server can read. */
export function sourceEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const isFile = fileBehind(editor.document.uri).scheme === "file";
  return vscode.languages.match(isFile ? SOURCES : SOURCE_DOCUMENTS, editor.document) > 0
    ? editor
    : undefined;
}

/** A match is not selected, as a name is: the next key would erase a line of code. */
export function goToResult(
  result: Result,
  options: vscode.TextDocumentShowOptions,
): Promise<vscode.TextEditor> {
  const start = result.matchRange?.start;
  return goTo(documentOf(result), start ? { start, end: start } : result.selectionRange, options);
}

/** Opens a file with a range in it selected. */
export async function goTo(
  uri: vscode.Uri,
  range: Range,
  options: vscode.TextDocumentShowOptions,
): Promise<vscode.TextEditor> {
  const selection = editorRange(range);
  const editor = await vscode.window.showTextDocument(uri, {
    viewColumn: codeColumn(),
    ...options,
    selection,
  });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  return editor;
}
