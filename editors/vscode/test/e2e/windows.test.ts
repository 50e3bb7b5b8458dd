/** Two windows on one folder, which is not trusted. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";
import { Editor } from "../support/editor";
import { node, showIdentifiers } from "../support/graph";
import { scenario } from "../support/scenario";
import { until } from "../support/until";

const first = new Editor();
const second = new Editor(first.host);
const folder = `${first.host.home}/depot`;

before(async () => {
  cpSync(path.resolve(__dirname, "../application"), folder, { recursive: true });
  await first.start(folder, { untrusted: true });
  await second.openBeside(first, folder);
  await Promise.all([first.waitUntilIndexed(), second.waitUntilIndexed()]);
});
after(() => first.stop());

async function expectCallers(window: Editor, callers: string[]): Promise<void> {
  await window.openPicker();
  await until(async () => {
    await window.input.fill("");
    await window.input.fill("callers:Desk.assign");
    await until(async () => assert.deepEqual((await window.labels()).sort(), callers), 1000);
  });
  await window.closePicker();
}

scenario(first, "previews, callers and both graphs work in Restricted Mode", async () => {
  await first.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  await first.openFile("FrontDesk.java", 9);
  await first.run("Concept Search: Find Callers");
  await first.expectFirst("Booking.reserve");
  await first.expectText("PutMapping");
  await first.row(0).getByLabel("Show Concept Graph").click();
  await node(first, "Expand Desk.assign").click();
  await node(first, "key depot.slots.per-day").waitFor();
  await showIdentifiers(first);
  await first.closeEditors();
});

scenario(second, "unsaved text stays in its window, and the other sees it once it is saved", async () => {
  await first.openFile("Booking.java", 6);
  await first.page.keyboard.insertText("void rebook() { desk.assign(null); }");
  await expectCallers(first, ["Booking.rebook", "Booking.reserve"]);
  await second.openFile("FrontDesk.java", 9);
  await second.run("Concept Search: Show Concept Graph");
  await node(second, "caller Booking.reserve").waitFor();
  assert.equal(await node(second, "caller Booking.rebook").count(), 0);
  await first.run("File: Save");
  await expectCallers(second, ["Booking.rebook", "Booking.reserve"]);
});

scenario(second, "a window goes on when the other is closed", async () => {
  assert.equal(first.host.servers().length, 2);
  await first.page.close();
  await node(second, "Expand Booking.reserve").click();
  await node(second, "route PUT /slots/{day}").click();
  await second.expectCursor("Booking.java", "Ln 8, Col 17 (7 selected)");
});
