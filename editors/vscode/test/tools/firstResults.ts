/** `npm run first-results -- PATH`: how long a new user of the Linux package waits, with nothing indexed. */
import { mkdirSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { bareAccount } from "../support/bareAccount";
import { runTool } from "./tool";

const SETTLING_MS = 6000;

runTool("first-results", async (editor, folder) => {
  // VS Code's own first start is not timed, so it starts on a folder without code.
  const notes = `${editor.host.home}/notes`;
  mkdirSync(notes);
  writeFileSync(`${notes}/notes.txt`, "");
  await editor.start(notes, bareAccount(editor.host.home));
  await delay(SETTLING_MS);
  await editor.openFolder(folder);
  const opened = Date.now();
  await editor.status.waitFor();
  await editor.openPicker();
  await editor.input.fill("follow redirects");
  await editor.rows
    .filter({ hasText: /\.(java|kt)\b/ })
    .first()
    .waitFor();
  console.log(`First results ${Date.now() - opened} ms after the window showed the folder`);
});
