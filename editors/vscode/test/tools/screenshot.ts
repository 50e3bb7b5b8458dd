/**
 * `npm run screenshot -- JSOUP [QUERY]`: retakes docs/images/search.png.
 * It also leaves the picker and the graphs of three long methods in test-results/, in a light and a dark theme,
 * and fails if a graph cannot be read.
 */
import * as path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Editor } from "../support/editor";
import { expectReadable, showIdentifiers } from "../support/graph";
import { INDEX_TIMEOUT_MS, runTool } from "./tool";

const QUERY = process.argv[3] ?? "detect the character encoding of a page";
const README_IMAGE = path.resolve(__dirname, "../../../../docs/images/search.png");
const THEMES = { dark: "Dark Modern", light: "Light Modern" };
const LONG_METHODS = {
  "HttpConnection.Response.execute": "too many redirects occurred trying to load URL",
  "HtmlTreeBuilderState.InBody.inBodyStartTag": "reconstruct formatting elements for a start tag in the body",
  "DataUtil.parseInputStream": "find the charset in the meta element of an input stream",
};
// Time for the preview, syntax colours and animations to settle.
const SETTLE_MS = 3000;

runTool("screenshot", async (editor, folder) => {
  // The title would show where the folder is on this computer.
  const settings = {
    "window.title": "${rootName}",
    "editor.stickyScroll.enabled": false,
    "workbench.colorTheme": THEMES.dark,
  };
  await editor.start(folder, { settings, size: { width: 1200, height: 860 }, scale: 1.5 });
  await editor.waitUntilIndexed(INDEX_TIMEOUT_MS);
  await editor.run("View: Toggle Primary Side Bar Visibility");
  await search(editor);
  await editor.page.screenshot({ path: README_IMAGE });
  await editor.closePicker();

  await editor.run("View: Toggle Primary Side Bar Visibility");
  await editor.page.setViewportSize({ width: 1280, height: 800 });

  for (const [name, theme] of Object.entries(THEMES)) {
    editor.host.configure({ "workbench.colorTheme": theme });
    await search(editor);
    await editor.screenshot(`${name} picker`);
    await editor.closePicker();
    for (const [method, query] of Object.entries(LONG_METHODS)) await showGraphs(editor, name, method, query);
  }
});

async function showGraphs(editor: Editor, theme: string, method: string, query: string): Promise<void> {
  await editor.openPicker();
  await editor.input.fill(query);
  const row = editor.rows.filter({ has: editor.page.getByText(method, { exact: true }) }).first();
  await row.hover();
  await row.getByLabel("Show Concept Graph").click();
  await expectReadable(editor);
  await delay(SETTLE_MS);
  await editor.screenshot(`${theme} ${method} workspace`);
  await showIdentifiers(editor);
  await expectReadable(editor);
  await editor.screenshot(`${theme} ${method} identifiers`);
  await editor.closeEditors();
}

async function search(editor: Editor): Promise<void> {
  // Out of the way of tooltips.
  await editor.page.mouse.move(20, 600);
  await editor.openPicker();
  await editor.input.fill(QUERY);
  await editor.rows.filter({ hasText: ".java:" }).first().waitFor();
  await delay(SETTLE_MS);
}
