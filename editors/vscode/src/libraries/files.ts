/** Library sources are files in the server's cache. VS Code ignores their permissions, so they get a scheme of their own. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { Result } from "../protocol";
import { readOnlyFiles } from "../readOnlyFiles";

const SCHEME = "concept-search-library";

/** What to open for a result. A library's path is for the breadcrumbs, and the query names the real file. */
export function documentOf({ uri, library }: Pick<Result, "uri" | "library">): vscode.Uri {
  const file = vscode.Uri.parse(uri);
  if (!library) return file;
  const name = path.posix.basename(file.path);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${library}/${name}`, query: file.toString() });
}

/** The file on disk behind a document, which is what the server knows it by. */
export function fileBehind(document: vscode.Uri): vscode.Uri {
  return document.scheme === SCHEME ? vscode.Uri.parse(document.query) : document;
}

export function serveLibraryFiles(): vscode.Disposable {
  return readOnlyFiles(SCHEME, "A library's source cannot be edited.", {
    stat: (uri) => vscode.workspace.fs.stat(fileBehind(uri)),
    readFile: (uri) => vscode.workspace.fs.readFile(fileBehind(uri)),
    onDidChangeFile: () => vscode.Disposable.from(),
  });
}
