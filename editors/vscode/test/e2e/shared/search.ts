/** The picker: typing, choosing and filters. */
import assert from "node:assert/strict";
import { REDIRECTS, serverOrder, TAX } from "../../support/queries";
import { copyFixture, scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const folder = copyFixture(editor, "search");

newWindow("the picker", () => ({ folder }));

async function expectServerOrder(query: string): Promise<string[]> {
  const expected = serverOrder(editor, folder, query).slice(0, 6);
  assert.ok(expected.length > 1);
  await until(async () => assert.deepEqual((await editor.labels()).slice(0, 6), expected));
  return expected;
}

scenario(editor, "palette, sentence, Enter: the name is selected", async () => {
  await editor.run("Concept Search: Search");
  await editor.waitForPicker();
  await editor.page.keyboard.type(REDIRECTS, { delay: 20 });
  const [first] = await expectServerOrder(REDIRECTS);
  assert.equal(first, "Fetcher.followRedirects");
  const row = editor.rows.filter({ hasText: first });
  assert.match(
    await row.innerText(),
    /^Fetcher\.followRedirects\s*Follows HTTP redirects.*\n\w.* — …\/net\/Fetcher.java:13$/s,
  );
  assert.equal(await row.locator(".codicon-symbol-method").count(), 1);
  await editor.press("Enter");
  // The emoji before the name counts as one column here, and as two units in the protocol.
  await editor.expectCursor("Fetcher.java", "Ln 13, Col 32 (15 selected)");
});

scenario(
  editor,
  "the selection is the first query, and labels that match it do not jump the queue",
  async () => {
    await editor.openPicker();
    assert.equal(await editor.input.inputValue(), "followRedirects");
    for (const query of ["invoice", "tax"]) {
      await editor.input.fill(query);
      await expectServerOrder(query);
    }
    await editor.closePicker();
    await editor.closeEditors();
  },
);

scenario(editor, "Enter straight after typing waits for the right answer", async () => {
  await editor.search(REDIRECTS, "Fetcher.followRedirects");
  const server = editor.host.servers().at(-1) ?? assert.fail("no server");
  process.kill(server.pid, "SIGSTOP");
  await editor.input.fill("take a coupon discount off");
  await editor.press("Enter");
  process.kill(server.pid, "SIGCONT");
  await editor.expectCursor("Invoice.java", "Ln 13, Col 29 (19 selected)");
  await editor.closeEditors();
});

scenario(editor, "Enter takes the row that the arrow keys have reached", async () => {
  await editor.search(REDIRECTS, "Fetcher.followRedirects");
  await editor.press("ArrowDown");
  const [, file = "", line = ""] = /(\w+\.java):(\d+)/.exec(await editor.row(1).innerText()) ?? [];
  await editor.press("Enter");
  await editor.expectActiveTab(file);
  await editor.page
    .locator('[id="status.editor.selection"]', { hasText: new RegExp(`Ln ${line},.*selected`) })
    .waitFor();
  await editor.closeEditors();
});

scenario(editor, "recent queries come back, and can be removed", async () => {
  await editor.openPicker();
  await until(async () => assert.deepEqual(await editor.labels(), [REDIRECTS, "take a coupon discount off"]));
  await editor.press("ArrowDown");
  await editor.rows.filter({ hasText: "coupon" }).getByLabel("Remove from Recent Queries").click();
  await until(async () => assert.deepEqual(await editor.labels(), [REDIRECTS]));
  await editor.page.getByLabel("Only Methods").click();
  await editor.page.getByLabel("Turn Off: Only Methods").waitFor();
  await editor.rows.first().click();
  await expectServerOrder(`kind:method ${REDIRECTS}`);
  assert.equal(await editor.input.inputValue(), `kind:method ${REDIRECTS}`);
  await editor.closePicker();
});

scenario(editor, "buttons switch filters, and a bad filter is explained", async () => {
  await editor.openFile("Fetcher.java");
  await editor.search(TAX, "Invoice.addSalesTax");
  await editor.page.getByLabel("Only Types", { exact: true }).click();
  await expectServerOrder(`kind:type ${TAX}`);
  await editor.page.getByLabel("Turn Off: Only Types").click();
  await editor.page.getByLabel("Leave Out Tests").click();
  await editor.page.getByLabel("Only This File's Folder").click();
  const query = `path:${folder}/src/main/java/shop/net/ tests:no ${TAX}`;
  const shown = await expectServerOrder(query);
  assert.ok(shown.every((label) => label.startsWith("Fetcher")));
  await editor.page.keyboard.type(" due");
  assert.equal(await editor.input.inputValue(), `${query} due`);
  await editor.input.fill("tax kind:$(zap)");
  const note = editor.page.locator(".quick-input-message", { hasText: /kind:\$\u200b\(zap\)/ });
  await note.waitFor();
  assert.equal(await note.locator("a, .codicon-zap").count(), 0);
  await editor.closePicker();
});

scenario(editor, "Go to Symbol in Workspace gets nothing from us", async () => {
  await editor.press("F1");
  await editor.input.fill("#followRedirects");
  await until(async () => assert.deepEqual(await editor.labels(), ["No matching workspace symbols"]));
  await editor.closePicker();
});

scenario(editor, "an untitled Java buffer is searched until it is closed", async () => {
  await editor.closeEditors();
  await editor.run("File: New Untitled Text File");
  await editor.expectActiveTab("Untitled-1");
  await editor.run("Change Language Mode");
  await editor.page.getByPlaceholder("Select Language Mode").waitFor();
  await editor.input.fill("java");
  await editor.rows.filter({ hasText: "(java)" }).click();
  await editor.page.locator('[id="status.editor.mode"]', { hasText: /Java\s*$/ }).waitFor();
  await editor.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  await editor.page.keyboard.insertText("class Pond { void feedTheDucks() {} }");
  await editor.search("feedTheDucks", "Pond.feedTheDucks");
  assert.match(await editor.row(0).innerText(), /Untitled-1:1$/);
  await editor.press("Enter");
  await editor.page.locator('[id="status.editor.selection"]', { hasText: "Col 31 (12 selected)" }).waitFor();
  assert.equal((await editor.tabs()).length, 1);
  await editor.closeWithoutSaving();
  await editor.search('"feedTheDucks"', "No results");
  await editor.closePicker();
});

scenario(editor, "a doubt stands above the nearest results", async () => {
  const doubt = editor.page.locator(".quick-input-message", { hasText: "Nothing is called" });
  await editor.openPicker();
  await editor.input.fill("refundTheWalrus");
  assert.equal(
    await doubt.innerText(),
    `Nothing is called refundTheWalrus in ${folder}. These are the nearest.`,
  );
  await editor.rows.filter({ hasText: "Invoice.refundPayment" }).waitFor();
  await editor.input.fill("refundPayment");
  await doubt.waitFor({ state: "hidden" });
  await editor.closePicker();
});
