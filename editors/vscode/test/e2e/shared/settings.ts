/** Settings that change while the window is open. */
import assert from "node:assert/strict";
import * as path from "node:path";
import manifest from "../../../package.json";
import { TAX } from "../../support/queries";
import { copyFixture, scenario } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const folder = copyFixture(editor, "settings");

newWindow("settings", () => ({
  folder,
  settings: { "conceptSearch.libraries": "sources.jar" },
  waits: false,
}));

scenario(editor, "a bad setting at the start is named, and mending it is enough", async () => {
  await editor.waitForStatus(/conceptSearch\.libraries must be a list of strings, not "sources\.jar"/);
  await editor.notifications.filter({ hasText: "conceptSearch.libraries" }).waitFor();
  editor.host.configure({ "conceptSearch.libraries": [] });
  await editor.waitUntilIndexed();
});

scenario(editor, "so is every setting that goes bad later", async () => {
  let mended = {};
  for (const name of Object.keys(manifest.contributes.configuration.properties)) {
    editor.host.configure({ ...mended, [name]: [1] });
    await editor.waitForStatus(new RegExp(`${name} must be`));
    mended = { [name]: undefined };
  }
  editor.host.configure(mended);
  await editor.waitUntilIndexed();
  await editor.search(TAX, "Invoice.addSalesTax");
  await editor.closePicker();
});

scenario(editor, "excludes and the model take effect without a reload", async () => {
  const servers = editor.host.servers().length;
  editor.host.configure({ "conceptSearch.model": path.join(folder, "no-such-model") });
  await editor.waitForStatus(/error.*no-such-model.*the setting conceptSearch\.model/s);
  await editor.openPicker();
  await editor.input.fill("path:src/main kind:class invoice or page fetcher");
  await editor.rows.filter({ hasText: "no-such-model" }).waitFor();
  editor.host.configure({
    "conceptSearch.model": undefined,
    "conceptSearch.exclude": ["billing/"],
    "conceptSearch.workers": 1,
  });
  await until(async () => assert.deepEqual(await editor.labels(), ["Fetcher"]));
  await editor.closePicker();
  editor.host.configure({ "conceptSearch.exclude": undefined });
  await until(async () => {
    await editor.openPicker();
    await editor.input.fill(TAX);
    await until(async () => assert.equal((await editor.labels())[0], "Invoice.addSalesTax"), 3000).finally(
      () => editor.closePicker(),
    );
  });
  assert.equal(editor.host.servers().length, servers);
});
