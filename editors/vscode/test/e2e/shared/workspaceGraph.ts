/** The graph of a method in its workspace, and where it opens code. */
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { expectReadable, node } from "../../support/graph";
import { scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const folder = `${editor.host.home}/booking`;
const steps = [...Array(60).keys()].map((step) => `step${step}`);

newWindow("the workspace graph", () => {
  cpSync(path.resolve(__dirname, "../../application"), folder, { recursive: true });
  const [calls, methods] = [steps.map((name) => `${name}();`), steps.map((name) => `void ${name}() {}`)];
  writeFileSync(
    `${folder}/Busy.java`,
    `class Busy {\nvoid run() { ${calls.join(" ")} }\n${methods.join("\n")}\n}\n`,
  );
  return { folder };
});

const groups = () => editor.page.locator(".editor-group-container");

async function expectNodes(expected: string[]): Promise<void> {
  const names = () =>
    editor.graph.locator(".node .main").evaluateAll((all) => all.map((each) => each.ariaLabel));
  await until(async () => assert.deepEqual(await names(), expected));
}

async function expectShown(...tabs: string[]): Promise<void> {
  await until(async () =>
    assert.deepEqual(await groups().locator(".tab.active .label-name").allInnerTexts(), tabs),
  );
}

scenario(editor, "a request is followed to the database, and a click goes to the code", async () => {
  await editor.openFile("Booking.java", 9);
  await editor.run("Concept Search: Show Concept Graph");
  const start = ["route PUT /slots/{day}", "method Booking.reserve", "callee Desk.assign"];
  await expectNodes(start);
  await node(editor, "Expand Desk.assign").click();
  await node(editor, "Expand Slots.countByDay").click();
  await expectNodes([
    ...start,
    "implementation FrontDesk.assign",
    "callee Slots.countByDay",
    "SQL select count(*) from Slot where day",
    "table t_slot",
    "key depot.slots.per-day",
    "message No room on that day",
    "message Booked as <img src=x> $(zap)",
  ]);
  assert.equal(await editor.graph.locator("img").count(), 0);
  await expectReadable(editor);
  await node(editor, "key depot.slots.per-day").click();
  await editor.expectCursor("application.yml", "Ln 3, Col 1");
  await node(editor, "implementation FrontDesk.assign").click();
  await editor.expectCursor("FrontDesk.java", "Ln 8, Col 23 (6 selected)");
  await node(editor, "Expand Desk.assign").click();
  await expectNodes(start);
});

scenario(editor, "another node can be the centre, and callers follow edits", async () => {
  await node(editor, "Expand Desk.assign").click();
  await node(editor, "Centre the graph on Slots.countByDay").click();
  await expectShown("FrontDesk.java", "Concept Graph: countByDay");
  await node(editor, "caller FrontDesk.assign").click();
  await editor.expectCursor("FrontDesk.java", "Ln 9, Col 19");
  await editor.press("Control+Home");
  await editor.page.keyboard.insertText("\n\n\n\n\n\n");
  await node(editor, "Expand FrontDesk.assign").press("Enter");
  await editor.graph.locator(".node", { hasText: "Booking.reserve" }).getByText("PUT /slots/{day}").waitFor();
  await node(editor, "caller FrontDesk.assign").click();
  await editor.expectCursor("FrontDesk.java", "Ln 15, Col 19");
  await editor.run("File: Revert File");
  await editor.closeEditors();
});

scenario(editor, "a busy method fits its pane, and the rest is found or shown on demand", async () => {
  await editor.openFile("Busy.java", 2);
  await editor.run("Concept Search: Show Concept Graph");
  await expectReadable(editor);
  await editor.graph.getByLabel("Find a node").fill("STEP59");
  await expectNodes(["method Busy.run", "callee Busy.step59"]);
  await editor.graph.getByLabel("Find a node").fill("");
  await editor.graph.getByRole("button", { name: /^\d+ more callees/ }).click();
  await expectNodes(["method Busy.run", ...steps.map((name) => `callee Busy.${name}`)]);
  await expectReadable(editor, { scrolls: true });
  await editor.closeEditors();
});

scenario(editor, "the graph and the code never cover each other", async () => {
  const clickInGraph = async () => {
    await editor.graph.locator("#status").click();
    await editor.expectActiveTab("Concept Graph: run");
  };
  await editor.search("callers:Shelf.take:9", "ParcelController.sendBack");
  await editor.press("Alt+Enter");
  await editor.page.locator(".sidebar .customview-tree .monaco-list:focus").waitFor();
  await editor.openFile("Busy.java", 2);
  await editor.run("Concept Search: Show Concept Graph");
  await clickInGraph();
  await editor.press("F4");
  await expectShown("ParcelController.java", "Concept Graph: run");
  await clickInGraph();
  await editor.search("Shelf.count", "Shelf.count");
  await expectShown("Shelf.java", "Concept Graph: run");
  await editor.press("Enter");
  await editor.expectCursor("Shelf.java", "Ln 14, Col 15 (5 selected)");
  await expectShown("Shelf.java", "Concept Graph: run");
  // The user puts a file over the graph, and asks for that file's graph.
  await clickInGraph();
  await editor.openFile("Booking.java", 9);
  await editor.run("Concept Search: Show Concept Graph");
  await expectShown("Shelf.java", "Booking.java", "Concept Graph: reserve");
  await editor.closeEditors();
});
