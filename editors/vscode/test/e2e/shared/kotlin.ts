/** A workspace with only Kotlin in it, in a VS Code without a Kotlin extension. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import * as path from "node:path";
import { showIdentifiers } from "../../support/graph";
import { writeArchive } from "../../support/libraries";
import { scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const { home } = editor.host;

newWindow("Kotlin", () => {
  cpSync(path.resolve(__dirname, "../../kotlin"), `${home}/garden`, { recursive: true });
  return {
    folder: `${home}/garden`,
    waits: false,
    settings: { "conceptSearch.libraries": [writeArchive(`${home}/lawn-sources.jar`, "kotlin")] },
  };
});

async function chooseOnLine(text: string, item: string): Promise<void> {
  await editor.page.locator(".editor-instance .view-line", { hasText: text }).click({ button: "right" });
  await editor.chooseFromMenu(item);
}

async function expectFirstToEndWith(name: string): Promise<void> {
  await until(async () => assert.equal((await editor.labels())[0]?.split(".").at(-1), name));
}

scenario(editor, "the extension starts with no file open, and finds Kotlin", async () => {
  await editor.waitUntilIndexed();
  await editor.search("lang:kotlin drain the pipes before the frost", "Sprinkler.drainPipes");
  assert.match(await editor.row(0).innerText(), /…\/garden\/Sprinkler\.kt:11$/m);
  await editor.press("Enter");
  await editor.expectCursor("Sprinkler.kt", "Ln 11, Col 19 (10 selected)");
  await editor.closeEditors();
});

scenario(editor, "unsaved Kotlin is searched", async () => {
  await editor.openFile("Sprinkler.kt", 9);
  await editor.page.keyboard.insertText("fun brewCoffee() {}");
  await editor.search("brew coffee", "Sprinkler.brewCoffee");
  await editor.closePicker();
  await editor.run("File: Revert File");
  await editor.closeEditors();
});

scenario(editor, "the context menu has similar code and the graph, in a library's file too", async () => {
  await editor.openFile("Sprinkler.kt");
  await chooseOnLine("openValve", "Find Similar Code");
  await expectFirstToEndWith("waterGrass");
  await editor.press("Enter");
  await editor.expectCursor("Lawn.kt", "Ln 4, Col 15 (10 selected)");
  await editor.page.locator(".editor-group-container.active .monaco-editor.focused").waitFor();
  await editor.press("x");
  await editor.page.getByText("A library's source cannot be edited.").first().waitFor();
  await chooseOnLine("openValve", "Find Similar Code");
  await expectFirstToEndWith("waterPlants");
  await editor.closePicker();
  await chooseOnLine("openValve", "Show Concept Graph");
  await showIdentifiers(editor);
  await editor.graph.getByRole("button", { name: "call openValve" }).click();
  await editor.expectCursor("Lawn.kt", "Ln 5, Col 39 (9 selected)");
  await editor.closeEditors();
});
