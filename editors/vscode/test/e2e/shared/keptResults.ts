/** The side panel. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { serverOrder, TAX } from "../../support/queries";
import { copyFixture, scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const LEDGER = "class Ledger {\n    void bookTax() {}\n}\n";

const folder = copyFixture(editor, "keptResults");

newWindow("kept results", () => {
  writeFileSync(`${folder}/Ledger.java`, LEDGER);
  return { folder };
});

const kept = () => editor.keptRows.locator(".label-name").allInnerTexts();

async function keep(query: string, first: string): Promise<string[]> {
  await editor.search(query, first);
  await editor.press("Alt+Enter");
  const names = serverOrder(editor, folder, query).map((name) => name.replace(/.*\./, ""));
  await until(async () => assert.deepEqual(await kept(), names));
  await editor.page.locator(".sidebar .customview-tree .monaco-list:focus").waitFor();
  return names;
}

scenario(editor, "source text and queries stay text", async () => {
  await editor.search("pick elements with a dollar selector [a](command:b) $(zap)", "Fetcher.$");
  assert.equal(await editor.rows.locator(".codicon-zap, img, a[href]").count(), 0);
  await editor.press("Alt+Enter");
  await editor.page.locator(".sidebar .customview-tree .monaco-list:focus").waitFor();
  const message = editor.page.locator(".sidebar .message", { hasText: "dollar" });
  assert.match((await message.innerText()).replaceAll("\u200b", ""), /\[a\]\(command:b\) \$\(zap\)/);
  assert.equal(await message.locator("a, .codicon").count(), 0);
  await editor.closeEditors();
});

scenario(editor, "kept results are worked through one by one, and follow edits", async () => {
  await editor.search(TAX, "Invoice.addSalesTax");
  await editor.page.getByLabel("Keep Results").click();
  const names = serverOrder(editor, folder, TAX).map((name) => name.split(".").at(-1));
  await until(async () => assert.deepEqual(await kept(), names));
  await editor.press("F4");
  await editor.expectCursor("Invoice.java", "Ln 8, Col 21 (11 selected)");
  // F4 gives the focus back to the panel after it has opened the result.
  await until(async () => {
    await editor.run("View: Focus Active Editor Group");
    await editor.press("Control+Home");
    await editor.page.getByText("Ln 1, Col 1", { exact: true }).waitFor({ timeout: 5000 });
  });
  await editor.press("Enter");
  await editor.expectCursor("Invoice.java", "Ln 2, Col 1");
  await editor.keptRows.first().click();
  await editor.expectCursor("Invoice.java", "Ln 9, Col 21 (11 selected)");
  await editor.run("File: Revert File");
  await editor.keptRows.first().click();
  await editor.press("Delete");
  await until(async () => assert.deepEqual(await kept(), names.slice(1)));
  await editor.page.getByRole("button", { name: "Refresh Kept Results" }).click();
  await until(async () => assert.deepEqual(await kept(), names));
  await editor.page.getByRole("button", { name: "Clear Kept Results" }).click();
  await editor.keptRows.first().waitFor({ state: "hidden" });
  await editor.closeEditors();
});

scenario(editor, "F4 and then Delete dismisses the result, and leaves the source alone", async () => {
  const names = await keep(TAX, "Invoice.addSalesTax");
  await editor.openFile("Fetcher.java");
  await editor.press("F4");
  await editor.expectCursor("Invoice.java", "Ln 8, Col 21 (11 selected)");
  await editor.press("Delete");
  await until(async () => assert.deepEqual(await kept(), names.slice(1)));
  await editor.expectNoEdits();
  await editor.closeEditors();
});

scenario(
  editor,
  "Delete leaves the source alone after a result's graph, and past the last result",
  async () => {
    const names = await keep(`kind:method path:Invoice.java ${TAX}`, "Invoice.addSalesTax");
    await editor.keptRows.first().hover();
    await editor.keptRows.first().getByLabel("Show Concept Graph").click();
    await editor.graph.getByRole("button", { name: "method Invoice.addSalesTax" }).waitFor();
    for (let left = names.length - 1; left >= 0; left--) {
      await editor.press("Delete");
      await until(async () => assert.equal((await kept()).length, left));
      if (left > 0) await editor.keptRows.and(editor.page.locator(".selected")).waitFor();
    }
    await editor.press("Delete");
    await editor.run("View: Focus First Editor Group");
    await editor.expectNoEdits();
    await editor.closeEditors();
  },
);

scenario(editor, "a result keeps its place when edits around it are not saved", async () => {
  await keep(TAX, "Invoice.addSalesTax");
  await editor.openFile("Invoice.java");
  await editor.page.keyboard.insertText("// above\n");
  await editor.press("Control+End");
  await editor.page.keyboard.insertText("// below");
  await editor.closeWithoutSaving();
  await editor.press("F4");
  await editor.expectCursor("Invoice.java", "Ln 8, Col 21 (11 selected)");
  await editor.closeEditors();
});

scenario(editor, "a result follows a change on disk, whether its file is closed or open", async () => {
  const row = editor.keptRows.filter({ hasText: "bookTax" });
  // Not the first result, so it is not previewed.
  await keep(`kind:method path:Invoice.java path:Ledger.java ${TAX}`, "Invoice.addSalesTax");
  writeFileSync(`${folder}/Ledger.java`, `// one\n${LEDGER}// end\n`);
  await row.click();
  await editor.expectCursor("Ledger.java", "Ln 3, Col 17 (7 selected)");
  await editor.status.hover();
  await row.locator(".label-name").hover();
  await editor.page.locator(".monaco-hover", { hasText: "Ledger.java:3" }).waitFor();
  writeFileSync(`${folder}/Ledger.java`, `// reloaded\n\n\n${LEDGER}`);
  await editor.expectText("reloaded");
  await row.click();
  await editor.expectCursor("Ledger.java", "Ln 5, Col 17 (7 selected)");
  await editor.closeEditors();
});
