/** The side panel. */
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { Editor } from "../support/editor";
import { serverOrder, TAX } from "../support/queries";
import { copyFixture, scenario } from "../support/scenario";
import { until } from "../support/until";

const editor = new Editor();
const folder = copyFixture(editor);

before(async () => {
  await editor.start(folder);
  await editor.waitUntilIndexed();
});
after(() => editor.stop());

scenario(editor, "source text and queries stay text", async () => {
  await editor.search("pick elements with a dollar selector [a](command:b) $(zap)", "Fetcher.$");
  assert.match(await editor.rows.filter({ hasText: "Fetcher.$" }).innerText(), /\$\u200b\(String selector\)/);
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
  const kept = () => editor.keptRows.locator(".label-name").allInnerTexts();
  await until(async () => assert.deepEqual(await kept(), names));
  await editor.press("F4");
  await editor.expectCursor("Invoice.java", "Ln 8, Col 21 (11 selected)");
  await editor.press("Control+Home");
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
