/** `npm run first-results -- PATH`: how long a new user of the Linux package waits, with nothing indexed. */
import { bareAccount } from "../support/bareAccount";
import { runTool } from "./tool";

runTool("first-results", async (editor, folder) => {
  await editor.start(folder, bareAccount(editor.host.home));
  const opened = Date.now();
  await editor.status.waitFor();
  await editor.openPicker();
  await editor.input.fill("read a file");
  await editor.rows
    .filter({ hasText: /\.(java|kt)\b/ })
    .first()
    .waitFor();
  console.log(`First results ${Date.now() - opened} ms after the window showed the folder`);
});
