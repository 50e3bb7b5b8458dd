import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

const TRIES = 20;
const BETWEEN_TRIES_MS = 100;

/** Only a proposed API reads it, so it goes through the clipboard, whose text is then put back. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  try {
    await clipboard.writeText("");
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    // The command ends before the text has arrived.
    for (let tries = 0; tries < TRIES; tries++) {
      const text = await clipboard.readText();
      if (text) return text;
      await delay(BETWEEN_TRIES_MS);
    }
    return "";
  } finally {
    await clipboard.writeText(before);
  }
}
