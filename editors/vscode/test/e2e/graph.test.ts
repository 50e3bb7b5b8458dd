/** The concept graph's tab. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { after, before } from "node:test";
import { Editor } from "../support/editor";
import { TAX } from "../support/queries";
import { copyFixture, scenario } from "../support/scenario";
import { until } from "../support/until";

const editor = new Editor();
const folder = copyFixture(editor);

before(async () => {
  await editor.start(folder);
  await editor.waitUntilIndexed();
});
after(() => editor.stop());

scenario(editor, "the graph has labelled relations, and a click goes to the identifier", async () => {
  await editor.openFile("Fetcher.java", 2);
  await editor.run("Concept Search: Show Concept Graph");
  await editor.notifications.filter({ hasText: "put the cursor in a method" }).waitFor();
  await editor.openFile("Fetcher.java", 22);
  await editor.run("Concept Search: Show Concept Graph");
  const output = execFileSync("concept-search", [
    "graph",
    `${folder}/src/main/java/shop/net/Fetcher.java:22`,
    "--json",
  ]);
  const { nodes, edges } = JSON.parse(output.toString()) as {
    nodes: { name: string }[];
    edges: { relation: string }[];
  };
  const { graph } = editor;
  await graph.getByRole("button", { name: "method load" }).waitFor();
  assert.deepEqual(
    await graph.locator(".node text").allTextContents(),
    nodes.map((node) => node.name),
  );
  assert.deepEqual(
    await graph.locator(".edge text").allTextContents(),
    edges.map((edge) => edge.relation),
  );
  const policy = await graph.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  assert.match(policy ?? "", /^default-src 'none';/);
  assert.doesNotMatch(policy ?? "", /unsafe/);
  await graph.getByLabel("contains").uncheck();
  assert.equal(
    await graph.locator(".edge").count(),
    edges.filter((edge) => edge.relation !== "contains").length,
  );
  await graph.getByRole("button", { name: "call readString" }).click();
  await editor.expectCursor("Fetcher.java", "Ln 21, Col 39 (10 selected)");
  await editor.closeEditors();
});

scenario(editor, "Tab and Enter work the graph, and leave the source alone", async () => {
  await editor.search(TAX, "Invoice.addSalesTax");
  await editor.row(0).getByLabel("Show Why in the Concept Graph").click();
  const focused = editor.graph.locator(".node:focus");
  await editor.graph.locator(".node").first().waitFor();
  await editor.expectActiveTab("Concept Graph: addSalesTax");
  await until(async () => {
    await editor.press("Tab");
    assert.deepEqual(await focused.locator("text").allTextContents(), ["rate"]);
  });
  await editor.press("Enter");
  await editor.page.locator(".editor-instance .selected-text").first().waitFor();
  await editor.press("Enter");
  await editor.press("Tab");
  await until(async () => assert.notEqual(await focused.locator("text").textContent(), "rate"));
  await editor.run("View: Focus First Editor Group");
  await editor.expectCursor("Invoice.java", "Ln 8, Col 33 (4 selected)");
  await editor.expectNoEdits();
  await editor.closeEditors();
});

scenario(editor, "a node keeps its place after unsaved edits are dropped, and after a reload", async () => {
  const file = `${folder}/src/main/java/shop/net/Fetcher.java`;
  const node = editor.graph.getByRole("button", { name: "call readString" });
  // A second tab keeps the group open.
  await editor.openFile("Invoice.java");
  await editor.openFile("Fetcher.java", 22);
  await editor.run("Concept Search: Show Concept Graph");
  await node.click();
  await editor.expectCursor("Fetcher.java", "Ln 21, Col 39 (10 selected)");
  for (const end of ["Control+Home", "Control+End"]) {
    await editor.press(end);
    await editor.page.keyboard.insertText("// unsaved\n");
  }
  await editor.closeWithoutSaving();
  await node.click();
  await editor.expectCursor("Fetcher.java", "Ln 21, Col 39 (10 selected)");
  writeFileSync(
    file,
    `\n\n${readFileSync(file, "utf8").replace("return copy;", "return copy; // reloaded")}`,
  );
  await editor.expectText("reloaded");
  await node.click();
  await editor.expectCursor("Fetcher.java", "Ln 23, Col 39 (10 selected)");
  await editor.closeEditors();
});
