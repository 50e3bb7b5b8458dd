/**
 * A file that is only previewed is shown as a read-only copy, which is deleted afterwards.
 * That is the one way to keep a closed tab out of Reopen Closed Editor and the recent files.
 */
import * as vscode from "vscode";
import { fileBehind } from "../libraries/files";
import { readOnlyFiles } from "../readOnlyFiles";

const SCHEME = "concept-search-preview";
// It makes VS Code read the text as UTF-8, whatever the file's own encoding is.
const BYTE_ORDER_MARK = "\ufeff";

const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();

/** The path is for the breadcrumbs, and the query names the real file. */
export function copyOf(document: vscode.Uri): vscode.Uri {
  const path = vscode.workspace.asRelativePath(document.scheme === "file" ? document : document.path);
  const query = fileBehind(document).toString();
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${path.replaceAll("\\", "/").replace(/^\/+/, "")}`,
    query,
  });
}

export function deleteCopies(copies: vscode.Uri[]): void {
  changed.fire(copies.map((uri) => ({ type: vscode.FileChangeType.Deleted, uri })));
}

export function servePreviews(): vscode.Disposable {
  const provider = readOnlyFiles(SCHEME, "A preview cannot be edited. Press Enter to open the file.", {
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: Date.now(), size: 0 }),
    readFile: (copy) => contentOf(vscode.Uri.parse(copy.query)),
    onDidChangeFile: changed.event,
  });
  return vscode.Disposable.from(provider, changed);
}

async function contentOf(file: vscode.Uri): Promise<Uint8Array> {
  const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
  return open ? Buffer.from(BYTE_ORDER_MARK + open.getText()) : vscode.workspace.fs.readFile(file);
}
