/** The graph of a method's identifiers. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expectReadable, node, showIdentifiers } from "../../support/graph";
import { TAX } from "../../support/queries";
import { copyFixture, scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const folder = copyFixture(editor, "identifiers");

newWindow("the identifier graph", () => {
  const lines = [...Array(50).keys()].map(
    (n) => `Value value${n} = source.read${n}(value${Math.max(n - 1, 0)});`,
  );
  const body = `${lines.join("\n")}\nvalue49.polishTheBrass();`;
  writeFileSync(`${folder}/Long.java`, `class Long {\nvoid run(Source source) {\n${body}\n}\n}\n`);
  return { folder };
});

scenario(editor, "the graph has labelled relations, and a click goes to the identifier", async () => {
  await editor.openFile("Fetcher.java", 2);
  await editor.run("Concept Search: Show Concept Graph");
  await editor.notifications.filter({ hasText: "put the cursor in a method" }).waitFor();
  await editor.openFile("Fetcher.java", 22);
  await editor.run("Concept Search: Show Concept Graph");
  await showIdentifiers(editor);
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
  if (await node(editor, "Show all").isVisible()) await node(editor, "Show all").click();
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
  await graph.getByText("Relations").click();
  await graph.getByLabel("contains").uncheck();
  assert.equal(
    await graph.locator(".edge text").count(),
    edges.filter((edge) => edge.relation !== "contains").length,
  );
  await graph.getByRole("button", { name: "call readString" }).click();
  await editor.expectCursor("Fetcher.java", "Ln 21, Col 39 (10 selected)");
  await editor.closeEditors();
});

scenario(editor, "Tab and Enter work the graph, and leave the source alone", async () => {
  await editor.search(TAX, "Invoice.addSalesTax");
  await editor.row(0).getByLabel("Show Concept Graph").click();
  const focused = editor.graph.locator("g:focus");
  await editor.expectActiveTab("Concept Graph: addSalesTax");
  await showIdentifiers(editor);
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
  const call = node(editor, "call readString");
  // A second tab keeps the group open.
  await editor.openFile("Invoice.java");
  await editor.openFile("Fetcher.java", 22);
  await editor.run("Concept Search: Show Concept Graph");
  await showIdentifiers(editor);
  await editor.graph.getByLabel("Find a node").fill("readString");
  await call.click();
  await editor.expectCursor("Fetcher.java", "Ln 21, Col 39 (10 selected)");
  for (const end of ["Control+Home", "Control+End"]) {
    await editor.press(end);
    await editor.page.keyboard.insertText("// unsaved\n");
  }
  await editor.closeWithoutSaving();
  await call.click();
  await editor.expectCursor("Fetcher.java", "Ln 21, Col 39 (10 selected)");
  writeFileSync(
    file,
    `\n\n${readFileSync(file, "utf8").replace("return copy;", "return copy; // reloaded")}`,
  );
  await editor.expectText("reloaded");
  await call.click();
  await editor.expectCursor("Fetcher.java", "Ln 23, Col 39 (10 selected)");
  await editor.closeEditors();
});

scenario(
  editor,
  "a long method starts from what matched, and stays readable however it is explored",
  async () => {
    const shown = () => editor.graph.locator(".node text").allTextContents();
    await editor.search("path:Long.java kind:method polishTheBrass", "Long.run");
    await editor.row(0).getByLabel("Show Concept Graph").click();
    await showIdentifiers(editor);
    await node(editor, "call polishTheBrass, matched").waitFor();
    await expectReadable(editor);
    await editor.graph.getByLabel("Find a node").fill("value20");
    await editor.graph.getByRole("button", { name: /^call read20/ }).waitFor();
    await editor.graph.locator(".node.marked", { hasText: "value20" }).waitFor();
    await expectReadable(editor);
    await editor.graph.getByLabel("Find a node").fill("source");
    const seen = new Set(await shown());
    for (let presses = 0; presses < 2; presses++) {
      await node(editor, "Show more neighbours of source").click();
      const before = seen.size;
      for (const name of await shown()) seen.add(name);
      assert.ok(seen.size > before);
    }
    await expectReadable(editor);
    await node(editor, "Show all").click();
    await node(editor, "Zoom out").click();
    assert.equal((await shown()).length, 105);
    await expectReadable(editor, { scrolls: true });
    await node(editor, "Fit").click();
    await expectReadable(editor);
    await editor.closeEditors();
  },
);
