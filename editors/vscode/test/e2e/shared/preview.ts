/** Results shown behind the picker, and what is put back afterwards. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { SEARCH_KEY } from "../../support/editor";
import { REDIRECTS, TAX } from "../../support/queries";
import { copyFixture, scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const folder = copyFixture(editor, "preview");

newWindow("previews", () => {
  const filler = "// filler\n".repeat(300);
  writeFileSync(path.join(folder, "Tall.java"), `class Tall {\n${filler}void brewCoffee() {}\n}\n`);
  writeFileSync(path.join(folder, "notes.md"), "# Notes\n");
  return { folder };
});

scenario(editor, "results are previewed, and Escape restores tabs, cursor and scrolling", async () => {
  await editor.openFile("Tall.java", 150);
  const lines = editor.page.locator(".editor-instance .view-lines");
  const topLine = async () =>
    Math.min(
      ...(await editor.page.locator(".margin-view-overlays .line-numbers").allInnerTexts()).map(Number),
    );
  const before = await topLine();
  await editor.search("brew coffee", "Tall.brewCoffee");
  await lines.getByText("brewCoffee").waitFor();
  await editor.input.fill("kind:method path:Invoice.java amount");
  await editor.expectActiveTab("Invoice.java");
  await editor.input.fill(`path:src/main ${REDIRECTS}`);
  await editor.expectActiveTab("Fetcher.java");
  const other = (await editor.labels()).findIndex((label) => /^Invoice(\.|$)/.test(label));
  assert.ok(other > 0);
  for (let step = 0; step < other; step++) await editor.press("ArrowDown");
  await editor.expectActiveTab("Invoice.java");
  await editor.closePicker();
  await editor.expectCursor("Tall.java", "Ln 150, Col 1");
  await until(async () => assert.deepEqual(await editor.tabs(), ["Tall.java"]));
  // The API scrolls by whole lines, so a half-hidden first line is lost.
  await until(async () => assert.ok([before, before + 1].includes(await topLine())));
  await editor.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  await editor.press("ArrowDown");
  await editor.expectCursor("Tall.java", "Ln 151, Col 1");
  await editor.closeEditors();
});

scenario(editor, "previews stay out of Reopen Closed Editor and the recent files", async () => {
  await editor.openFile("notes.md");
  await editor.closeEditors();
  await editor.search("Fetcher.load", "Fetcher.load");
  await editor.expectActiveTab("Fetcher.java");
  await editor.input.fill("Invoice.refundPayment");
  await editor.expectActiveTab("Invoice.java");
  await editor.closePicker();
  await editor.run("Go to File...");
  await until(async () =>
    assert.deepEqual(
      (await editor.labels()).filter((label) => /\.(java|md)$/.test(label)),
      ["notes.md", "Tall.java"],
    ),
  );
  await editor.closePicker();
  await editor.run("View: Reopen Closed Editor");
  await editor.expectActiveTab("notes.md");
  await editor.closeEditors();
});

scenario(editor, "the palette can take the picker's place, and stays open", async () => {
  await editor.search(TAX, "Invoice.addSalesTax");
  await editor.expectActiveTab("Invoice.java");
  await editor.press("F1");
  await until(async () => assert.deepEqual(await editor.tabs(), []));
  await editor.page.keyboard.type("about");
  assert.equal(await editor.input.inputValue(), ">about");
  await editor.closePicker();
});

scenario(editor, "the user's own preview tab survives, and a result opens to the side", async () => {
  await editor.page.locator(".explorer-folders-view").getByText("Tall.java").click();
  await editor.expectActiveTab("Tall.java");
  await editor.search(TAX, "Invoice.addSalesTax");
  await editor.expectActiveTab("Invoice.java");
  await editor.press("Control+Enter");
  await editor.expectCursor("Invoice.java", "Ln 8, Col 21 (11 selected)");
  assert.deepEqual(await editor.tabs(), ["Tall.java", "Invoice.java"]);
  assert.equal(await editor.page.locator(".editor-group-container").count(), 2);
  assert.equal(await editor.page.locator(".tab .italic").count(), 1);
  await editor.closeEditors();
});

scenario(editor, "unsaved text is searched, and Go Back returns to where a search began", async () => {
  await editor.openFile("Invoice.java", 6);
  await editor.page.keyboard.insertText("int waterThePlants;");
  await editor.search("water the plants", "Invoice.waterThePlants");
  await editor.input.fill("brew coffee");
  await editor.expectActiveTab("Tall.java");
  await editor.input.fill(REDIRECTS);
  await editor.expectActiveTab("Fetcher.java");
  await editor.press("Enter");
  await editor.expectCursor("Fetcher.java", "Ln 13, Col 32 (15 selected)");
  await editor.run("Go Back");
  await editor.expectCursor("Invoice.java", "Ln 6, Col 20");
  await editor.run("File: Revert File");
  await editor.closeEditors();
});

const OTHER_TABS: Record<string, () => Promise<void>> = {
  "a diff": async () => {
    await editor.run("File: Compare Active File with Saved");
    await editor.page.locator(".monaco-diff-editor").waitFor();
  },
  "a Markdown preview": async () => {
    await editor.openFile("notes.md");
    await editor.run("Markdown: Open Preview");
    await editor.graph.getByRole("heading", { name: "Notes" }).click();
  },
  "the Welcome page": async () => {
    await editor.run("Help: Welcome");
    await editor.page.locator(".gettingStartedContainer").waitFor();
  },
  "another file": () => editor.openFile("notes.md"),
};

for (const [name, open] of Object.entries(OTHER_TABS)) {
  scenario(editor, `Escape returns to ${name}, after a preview of a file that was open`, async () => {
    await editor.openFile("Fetcher.java");
    await editor.openFile("Invoice.java");
    await open();
    const tab = await editor.page.locator(".tab.active .label-name").innerText();
    const tabs = await editor.tabs();
    // The Welcome page takes the focus again when it has loaded, which closes any picker.
    await until(async () => {
      await editor.press(SEARCH_KEY);
      await editor.input.fill(REDIRECTS, { timeout: 3000 });
      await editor.row(0).getByText("Fetcher.followRedirects").waitFor({ timeout: 3000 });
    });
    await editor.expectActiveTab("Fetcher.java");
    await editor.input.fill("brew coffee");
    await editor.expectActiveTab("Tall.java");
    await editor.closePicker();
    await editor.expectActiveTab(tab);
    assert.deepEqual(await editor.tabs(), tabs);
    await editor.closeEditors();
  });
}
