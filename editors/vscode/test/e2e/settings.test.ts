/** Settings that change while the window is open. */
import assert from "node:assert/strict";
import * as path from "node:path";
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

scenario(editor, "excludes and the model take effect without a reload", async () => {
  const servers = editor.host.servers().length;
  editor.host.configure({ "conceptSearch.model": path.join(folder, "no-such-model") });
  await editor.waitForStatus(/error.*no-such-model/s);
  await editor.openPicker();
  await editor.input.fill("tax path:billing");
  await editor.rows.filter({ hasText: "no-such-model" }).waitFor();
  editor.host.configure({
    "conceptSearch.model": undefined,
    "conceptSearch.exclude": ["billing/"],
    "conceptSearch.workers": 1,
  });
  await until(async () => assert.deepEqual(await editor.labels(), ["No results"]));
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
