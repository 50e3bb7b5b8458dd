import * as vscode from "vscode";
import { messageOf, plain } from "./text";

export const log = vscode.window.createOutputChannel("Concept Search", { log: true });

/** Lets work that nobody waits for go on, and logs its failure. */
export function background(work: PromiseLike<unknown>): void {
  work.then(undefined, (error: unknown) => log.error(messageOf(error)));
}

export function inform(message: string): void {
  background(vscode.window.showInformationMessage(plain(`Concept Search: ${message}`)));
}

export function reportError(message: string): void {
  log.error(message);
  background(showError(message));
}

async function showError(message: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    plain(`Concept Search: ${message}`),
    "Open Settings",
    "Show Log",
  );
  if (choice === "Show Log") log.show();
  if (choice === "Open Settings")
    await vscode.commands.executeCommand("workbench.action.openSettings", "conceptSearch.");
}
