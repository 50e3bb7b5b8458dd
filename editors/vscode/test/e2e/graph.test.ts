/** The concept graph's tab. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before } from "node:test";
import { Editor } from "../support/editor";
import { copyFixture, scenario } from "../support/scenario";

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
