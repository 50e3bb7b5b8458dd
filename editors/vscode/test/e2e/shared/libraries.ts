/** Libraries, similar code and reasons, with a Maven repository and a JDK of the test's own. */
import assert from "node:assert/strict";
import { node, showIdentifiers } from "../../support/graph";
import { writeArchive, writeDependencies, writeJdk } from "../../support/libraries";
import { copyFixture, scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const WRAP = "wrap a paragraph at a column";
const AT_WRAP = "Ln 8, Col 39 (13 selected)";
const GRAPH_BUTTON = "Show Concept Graph";

const { home } = editor.host;
const folder = copyFixture(editor, "libraries");

newWindow("libraries", () => {
  writeDependencies(folder, home);
  writeArchive(`${folder}/lib/vendor-sources.jar`, "vendor");
  return {
    folder,
    settings: {
      "conceptSearch.jdk": writeJdk(`${home}/jdk`),
      "conceptSearch.libraries": ["lib/vendor-sources.jar"],
    },
  };
});

async function expectReadOnly(): Promise<void> {
  await editor.page.locator(".editor-group-container.active .monaco-editor.focused").waitFor();
  await editor.press("x");
  await editor.page.getByText("A library's source cannot be edited.").first().waitFor();
  await editor.expectCursor("Texts.java", AT_WRAP);
}

async function expectTitle(title: string): Promise<void> {
  await until(async () => assert.equal(await editor.title.innerText(), title));
}

scenario(editor, "the button goes round the scopes, and a library's result names its artifact", async () => {
  await editor.search("kind:method print a barcode", "Barcodes.printBarcode");
  await editor.input.fill(WRAP);
  await editor.page.getByLabel("Search Libraries").click();
  await editor.expectFirst("Texts.wrapParagraph");
  assert.equal(await editor.input.inputValue(), `scope:libraries ${WRAP}`);
  assert.match(await editor.row(0).innerText(), /\w — text:1\.0 › text\/Texts\.java:8$/m);
  await editor.page.locator(".quick-input-message", { hasText: /sources/ }).waitFor();
  await editor.expectActiveTab("Texts.java");
  await editor.page.getByLabel("Search Workspace and Libraries").click();
  await until(async () => assert.equal(await editor.input.inputValue(), `scope:all ${WRAP}`));
  await editor.page.getByLabel("Turn Off: Libraries").click();
  await until(async () => assert.equal(await editor.input.inputValue(), WRAP));
  await editor.input.fill("scope:libraries put a list into a random order");
  await editor.expectFirst("Shuffler.shuffle");
  await editor.expectActiveTab("Shuffler.java");
  await editor.closePicker();
  await until(async () => assert.deepEqual(await editor.tabs(), []));
});

scenario(editor, "a library opens read-only: by Enter, to the side, and from kept results", async () => {
  for (const key of ["Enter", "Control+Enter", "Alt+Enter"]) {
    await editor.search(`scope:libraries ${WRAP}`, "Texts.wrapParagraph");
    await editor.press(key);
    if (key === "Alt+Enter") {
      await editor.page.locator(".sidebar .customview-tree .monaco-list:focus").waitFor();
      assert.match(await editor.keptRows.first().innerText(), /Texts in text:1\.0 — /);
      await editor.press("F4");
      await editor.expectCursor("Texts.java", AT_WRAP);
      await editor.run("View: Focus Active Editor Group");
    }
    await editor.expectCursor("Texts.java", AT_WRAP);
    await expectReadOnly();
    await editor.closeEditors();
  }
});

scenario(editor, "a result's graph marks what matched, and says why", async () => {
  await editor.search("scope:libraries read a string from a file and trim it", "Texts.slurp");
  const [why = ""] = (await editor.row(0).locator(".quick-input-list-label-meta").innerText()).split(" — ");
  await editor.row(0).getByLabel(GRAPH_BUTTON).click();
  const { graph } = editor;
  const matched = graph.getByRole("button", { name: "call readString, matched" });
  await node(editor, "method Texts.slurp").waitFor();
  await showIdentifiers(editor);
  await matched.waitFor();
  assert.ok((await graph.locator("#why").innerText()).startsWith(`Why it matched: ${why.trim()}`));
  assert.equal(await matched.locator("text").evaluate((text) => getComputedStyle(text).fontWeight), "700");
  await matched.click();
  await editor.expectCursor("Texts.java", "Ln 14, Col 39 (10 selected)");
  await editor.run("Concept Search: Show Concept Graph");
  await graph.locator("#why").waitFor({ state: "hidden" });
  assert.equal(await graph.locator(".matched").count(), 0);
  await editor.keptRows.first().hover();
  await editor.keptRows.first().getByLabel(GRAPH_BUTTON).click();
  await graph.getByRole("button", { name: /^method wrapParagraph/ }).waitFor();
  await graph.locator("#why").waitFor();
  await editor.closeEditors();
});

scenario(editor, "similar code is found in libraries, and from there in the workspace", async () => {
  await editor.openFile("Fetcher.java", 22);
  await editor.page.locator(".editor-instance .view-line", { hasText: "trim" }).click({ button: "right" });
  await editor.chooseFromMenu("Find Similar Code");
  await expectTitle("Code similar to load");
  await editor.page.getByLabel("Search Libraries").click();
  await editor.expectFirst("Texts.slurp");
  await expectTitle("Code similar to load in libraries");
  await editor.expectActiveTab("Texts.java");
  await editor.press("Enter");
  await editor.expectCursor("Texts.java", "Ln 13, Col 31 (5 selected)");
  await editor.press("ArrowRight");
  await editor.run("Concept Search: Find Similar Code");
  await editor.expectFirst("Fetcher.load");
  await editor.input.fill("followRedirects");
  await until(async () => assert.deepEqual(await editor.labels(), ["Fetcher.followRedirects"]));
  await editor.press("Alt+Enter");
  await editor.page.locator(".sidebar .message", { hasText: "1 result for code similar to slurp" }).waitFor();
  await until(async () =>
    assert.deepEqual(await editor.keptRows.locator(".label-name").allInnerTexts(), ["followRedirects"]),
  );
  await editor.closeEditors();
});

scenario(editor, "the code action leads to the same picker, and outside a method it says so", async () => {
  await editor.openFile("Invoice.java", 9);
  await editor.press("Shift+End");
  await editor.run("Source Action...");
  await editor.page.locator(".action-widget").getByText("Find similar code").waitFor();
  await editor.press("Enter");
  await expectTitle("Code similar to the selection");
  await editor.rows.filter({ hasText: "applyCouponDiscount" }).waitFor();
  await editor.closePicker();
  await editor.openFile("Invoice.java", 2);
  await editor.run("Concept Search: Find Similar Code");
  await until(async () => assert.match((await editor.labels()).join(), /^[^,]* method/));
  await editor.closePicker();
  await editor.closeEditors();
});

scenario(editor, "the note leads to the libraries, where the fetch command is copied", async () => {
  await editor.search(`scope:libraries ${WRAP}`, "Texts.wrapParagraph");
  await editor.page.getByRole("link", { name: "Show Libraries" }).click();
  await expectTitle("Libraries");
  await until(async () => assert.match((await editor.labels()).join(), /^[^,]*closed.*text/));
  const command = (await editor.row(0).locator(".quick-input-list-label-meta").innerText()).trim();
  assert.match(command, /mvn dependency:/);
  await editor.press("Enter");
  await editor.notifications.filter({ hasText: "copied" }).waitFor();
  await editor.openPicker();
  await editor.press("Control+V");
  await until(async () => assert.equal(await editor.input.inputValue(), command));
  await editor.closePicker();
});
