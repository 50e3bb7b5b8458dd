import * as vscode from "vscode";

type Reading = Pick<vscode.FileSystemProvider, "stat" | "readFile" | "onDidChangeFile">;

/** Serves the files of a scheme. `refusal` is what the editor says to someone who types in one. */
export function readOnlyFiles(scheme: string, refusal: string, reading: Reading): vscode.Disposable {
  const refuse = (uri: vscode.Uri) => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    ...reading,
    readDirectory: () => [],
    watch: () => vscode.Disposable.from(),
    writeFile: refuse,
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(scheme, provider, {
    isCaseSensitive: true,
    isReadonly: new vscode.MarkdownString(refusal),
  });
}
