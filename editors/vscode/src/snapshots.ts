import * as vscode from "vscode";
import type { Range } from "./protocol";
import { relocated } from "./ranges";

/**
 * The text of some files when the server answered, by which its ranges are found again later.
 * Following edit events would not do: a revert is one edit over everything, and a closed file has none.
 */
export class Snapshots {
  private readonly texts = new Map<string, Promise<string | undefined>>();

  constructor(files: vscode.Uri[]) {
    for (const file of files) {
      if (!this.texts.has(file.toString())) this.texts.set(file.toString(), textOf(file));
    }
  }

  async rangeNow(file: vscode.Uri, range: Range): Promise<Range> {
    const [before, after] = await Promise.all([this.texts.get(file.toString()), textOf(file)]);
    return before === undefined || after === undefined ? range : relocated(range, before, after);
  }
}

async function textOf(file: vscode.Uri): Promise<string | undefined> {
  const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
  if (open) return open.getText();
  // Opening a document makes language servers work on it, so that is only for other encodings.
  return readUtf8(file)
    .catch(async () => (await vscode.workspace.openTextDocument(file)).getText())
    .catch(() => undefined);
}

async function readUtf8(file: vscode.Uri): Promise<string> {
  return new TextDecoder("utf-8", { fatal: true }).decode(await vscode.workspace.fs.readFile(file));
}
