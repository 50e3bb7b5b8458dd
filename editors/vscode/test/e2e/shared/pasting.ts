/** Searching from what the user holds: a message, a request, a trace or a caller. */
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { SEARCH_KEY } from "../../support/editor";
import { writeArchive } from "../../support/libraries";
import { scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const MESSAGE = "That parcel has left the depot";

const { home } = editor.host;
const folder = `${home}/depot`;

/** The project's frames come last, so that a query which is cut short finds none. */
function trace(otherFrames: number): string {
  return [
    "java.lang.IllegalStateException",
    ...Array<string>(otherFrames).fill("at org.acme.web.FilterChain.doFilter(FilterChain.java:166)"),
    "at depot.Shelf.take(Shelf.java:6)",
    "at depot.ParcelController.one(ParcelController.java:11)",
  ].join("\n");
}

newWindow("pasted text", () => {
  cpSync(path.resolve(__dirname, "../../application"), folder, { recursive: true });
  writeFileSync(`${folder}/crash.log`, trace(3000));
  writeFileSync(`${folder}/ticket.txt`, `Pick-up fails\n\nSteps: scan the label\nActual: "${MESSAGE}"\n`);
  writeFileSync(`${home}/trace.txt`, `${trace(1)}\nready>`);
  const settings = {
    "terminal.integrated.profiles.linux": { trace: { path: "cat", args: [`${home}/trace.txt`, "-"] } },
    "terminal.integrated.defaultProfile.linux": "trace",
    // The text is then in the page, and not on a canvas.
    "terminal.integrated.gpuAcceleration": "off",
  };
  return { folder, settings };
});

const note = (text: RegExp) => editor.page.locator(".quick-input-message", { hasText: text });

async function expectFrames(): Promise<void> {
  await until(async () => {
    assert.match(await editor.row(0).innerText(), /^Shelf\.take.*^stack trace.*Shelf\.java:6$/ms);
    assert.match(await editor.row(1).innerText(), /^ParcelController\.one.*^stack trace.*\.java:11$/ms);
  });
}

scenario(editor, "the preview and Enter go to the matched line, and nothing is selected", async () => {
  await editor.search(MESSAGE, "Shelf.take");
  assert.match(await editor.row(0).innerText(), /throw new IllegalStateException.*Shelf\.java:6$/s);
  const highlight = editor.page.locator('.view-overlays [class*="TextEditorDecorationType"]');
  const line = editor.page.locator(".editor-instance .view-line", { hasText: "throw" });
  await until(async () => assert.equal((await highlight.boundingBox())?.y, (await line.boundingBox())?.y));
  await editor.press("Enter");
  await editor.expectCursor("Shelf.java", "Ln 6, Col 41");
  await editor.closeEditors();
});

scenario(editor, "a match opens to the side", async () => {
  await editor.openFile("ParcelController.java");
  await editor.search('"crushed box"', "Shelf.take");
  await editor.press("Control+Enter");
  await editor.expectCursor("Shelf.java", "Ln 11, Col 50");
  assert.equal(await editor.page.locator(".editor-group-container").count(), 2);
  await editor.closeEditors();
});

scenario(editor, "a name goes to the name, and so does the graph button", async () => {
  await editor.search("Shelf.count", "Shelf.count");
  await editor.press("Enter");
  await editor.expectCursor("Shelf.java", "Ln 14, Col 15 (5 selected)");
  await editor.search(MESSAGE, "Shelf.take");
  await editor.row(0).getByLabel("Show Concept Graph").click();
  await editor.graph.getByRole("button", { name: "method Shelf.take" }).waitFor();
  await editor.run("View: Focus First Editor Group");
  await editor.expectCursor("Shelf.java", "Ln 4, Col 16 (4 selected)");
  await editor.closeEditors();
});

scenario(editor, "a kept match follows edits", async () => {
  await editor.search(MESSAGE, "Shelf.take");
  await editor.press("Alt+Enter");
  await editor.page.locator(".sidebar .customview-tree .monaco-list:focus").waitFor();
  await editor.keptRows.filter({ hasText: "throw new" }).waitFor();
  await editor.openFile("Shelf.java", 5);
  await editor.page.keyboard.insertText("count();");
  await editor.press("Enter");
  await editor.press("F4");
  await editor.expectCursor("Shelf.java", "Ln 7, Col 41");
  await editor.run("File: Revert File");
  await editor.closeEditors();
});

scenario(
  editor,
  "a row shows its route and its line as text, and overloads keep their signatures",
  async () => {
    await editor.search("curl -X POST https://host/app/parcels/42/return", "ParcelController.sendBack");
    assert.match(await editor.row(0).innerText(), /POST \/parcels\/\{id\}\/return · /);
    await editor.input.fill('"crushed box"');
    await editor.rows.filter({ hasText: /show\("\$\u200b\(zap\) \[a\]\u200b\(command:b\) <img>/ }).waitFor();
    assert.equal(await editor.rows.locator(".codicon-zap, img, a[href]").count(), 0);
    await editor.input.fill("callers:Shelf.count");
    await editor.rows.filter({ hasText: "(long id) · count();" }).waitFor();
    await editor.rows.filter({ hasText: "(String label) · count();" }).waitFor();
    await editor.closePicker();
  },
);

scenario(editor, "callers: is a query by itself, and a line picks an overload", async () => {
  await editor.search("callers:Shelf.take:9", "ParcelController.sendBack");
  assert.equal(await editor.rows.count(), 1);
  await editor.press("Enter");
  await editor.expectCursor("ParcelController.java", "Ln 17, Col 15");
  await editor.closeEditors();
});

scenario(editor, "Find Callers takes the name at the cursor, or else the method around it", async () => {
  await editor.openFile("Shelf.java", 10);
  await editor.run("Concept Search: Find Callers");
  await editor.expectFirst("ParcelController.sendBack");
  assert.equal(await editor.input.inputValue(), "callers:Shelf.take:9");
  await editor.closePicker();
  await editor.page
    .locator(".editor-instance .view-line")
    .getByText("count", { exact: true })
    .first()
    .click({ button: "right" });
  await editor.chooseFromMenu("Find Callers");
  await until(async () => assert.deepEqual(await editor.labels(), ["Shelf.take", "Shelf.take"]));
  assert.equal(await editor.input.inputValue(), "callers:Shelf.count");
  await editor.closePicker();
  await editor.closeEditors();
});

scenario(editor, "unsaved text of a resource is searched, and it has no actions of ours", async () => {
  await editor.openFile("messages.properties");
  await editor.press("End");
  await editor.page.keyboard.insertText(" for walruses");
  await editor.search('"over for walruses"', "ParcelController.sendBack");
  assert.match(await editor.row(0).innerText(), /shows parcel\.late/);
  await editor.closePicker();
  await editor.page
    .locator(".editor-instance .view-line", { hasText: "walruses" })
    .click({ button: "right" });
  await editor.page.getByRole("menuitem", { name: "Command Palette" }).waitFor();
  const ours = editor.page.getByRole("menuitem", {
    name: /Similar Code|Find Callers|Concept Graph|Source Action/,
  });
  assert.equal(await ours.count(), 0);
  await editor.press("Escape");
  await editor.closeWithoutSaving();
  await editor.search('"over for walruses"', "No results");
  await editor.closePicker();
});

scenario(editor, "a paste of several lines is searched, filtered and remembered", async () => {
  await editor.copy(trace(20));
  await editor.openPicker();
  await editor.press("Control+V");
  await expectFrames();
  await editor.page.getByLabel("Only Methods").click();
  const query = `kind:method ${trace(20).replaceAll("\n", " ")}`;
  await until(async () => assert.equal(await editor.input.inputValue(), query));
  await editor.press("Enter");
  await editor.expectCursor("Shelf.java", "Ln 6, Col 9");
  await editor.openPicker();
  await editor.rows.filter({ hasText: "kind:method java.lang" }).click();
  await expectFrames();
  await editor.closePicker();
  await editor.closeEditors();
});

scenario(editor, "a very long selection or clipboard reaches the server whole", async () => {
  const standIn = `[${trace(3000).length.toLocaleString("en")} characters]`;
  await editor.openFile("crash.log");
  await editor.press("Control+A");
  // Left over the box, the pointer would raise a tooltip that covers the buttons.
  await editor.page.mouse.move(0, 0);
  await editor.openPicker();
  await expectFrames();
  await editor.page.getByLabel("Leave Out Tests").click();
  await until(async () => assert.equal(await editor.input.inputValue(), `tests:no ${standIn}`));
  await editor.press("Alt+Enter");
  await editor.page.locator(".sidebar .customview-tree .monaco-list:focus").waitFor();
  await editor.page.locator(".sidebar .message", { hasText: /“tests:no java\.lang.{1,120}…”/ }).waitFor();
  await editor.closeEditors();
  await editor.copy(trace(3000));
  await editor.run("Concept Search: Search Clipboard");
  await expectFrames();
  await editor.closePicker();
});

scenario(editor, "a ticket that is selected in an editor is searched from the context menu", async () => {
  await editor.openFile("ticket.txt");
  await editor.press("Control+A");
  await editor.page.locator(".editor-instance .view-line").getByText("Steps").click({ button: "right" });
  await editor.chooseFromMenu("Search by Concept");
  await editor.rows.filter({ hasText: /Shelf\.take.*left the depot/s }).waitFor();
  await editor.closePicker();
  await editor.closeEditors();
});

scenario(editor, "the terminal's selection is searched, and the clipboard keeps its text", async () => {
  await editor.copy("mine");
  await editor.run("Terminal: Create New Terminal");
  await editor.page.locator(".terminal-wrapper .xterm.focus").waitFor();
  const terminal = editor.page.locator(".terminal-wrapper .xterm-rows");
  await terminal.getByText("ready>").waitFor();
  await editor.run("Terminal: Select All");
  await editor.page.locator(".terminal-wrapper .xterm-selection div").first().waitFor();
  await editor.page.locator(".terminal-wrapper .xterm.focus").waitFor();
  await editor.press(SEARCH_KEY);
  await expectFrames();
  assert.equal(await editor.page.evaluate(() => navigator.clipboard.readText()), "mine");
  await editor.closePicker();
  await editor.run("Terminal: Kill All Terminals");
});

scenario(editor, "a note offers the libraries only if they are searched", async () => {
  const link = editor.page.getByRole("link", { name: "Show Libraries" });
  await editor.search("callers:Shelf.drop", "No results");
  await note(/No declaration is called Shelf\.drop/).waitFor();
  assert.equal(await link.count(), 0);
  await editor.closePicker();
  writeFileSync(`${home}/broken-sources.jar`, "not an archive");
  const libraries = [`${home}/broken-sources.jar`, writeArchive(`${home}/vendor-sources.jar`, "vendor")];
  editor.host.configure({ "conceptSearch.libraries": libraries });
  await editor.openPicker();
  await until(async () => {
    await editor.input.fill("");
    await editor.input.fill("print a barcode");
    await note(/Skipped broken-sources\.jar/).waitFor({ timeout: 2000 });
  });
  assert.equal(await link.count(), 1);
  await editor.input.fill("scope:workspace callers:Shelf.drop");
  await note(/No declaration/).waitFor();
  assert.equal(await link.count(), 0);
  await editor.closePicker();
});
