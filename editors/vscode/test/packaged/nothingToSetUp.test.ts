/** The package for Linux, in an empty home folder with no Python on PATH and no network. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readlinkSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { bareAccount } from "../support/bareAccount";
import { Editor } from "../support/editor";
import { copyFixture, scenario } from "../support/scenario";
import { TIMEOUT_MS, until } from "../support/until";

const REFUND = ["give the money back to the customer", "Invoice.refundPayment"] as const;

const editor = new Editor();
const { home, storage } = editor.host;
const folder = copyFixture(editor);
const marker = path.join(home, "the-workspace-ran");

function carried(file: string): string {
  const [extension = ""] = readdirSync(`${home}/extensions`).filter((name) =>
    name.startsWith("concept-search"),
  );
  return `${home}/extensions/${extension}/server/${file}`;
}

before(async () => {
  for (const name of ["json", "numpy", "sitecustomize"])
    writeFileSync(`${folder}/${name}.py`, `open("${marker}", "w")\n`);
  const account = bareAccount(home);
  await editor.start(folder, { ...account, untrusted: true, env: { ...account.env, PYTHONPATH: folder } });
});
after(() => editor.stop());

scenario(editor, "an untrusted folder is searched with no question asked", async () => {
  await editor.waitForStatus(/declarations indexed/);
  await editor.search(...REFUND);
  await editor.press("Enter");
  await editor.expectCursor("Invoice.java", "Ln 18, Col 23 (13 selected)");
  assert.equal(await editor.notifications.count(), 0);
  const running = () =>
    editor.host.servers().map(({ pid }) => path.dirname(readlinkSync(`/proc/${pid}/exe`)));
  await until(() => assert.deepEqual(running(), [carried("python/bin")]));
  assert.deepEqual(readdirSync(storage), []);
  assert.equal(existsSync(marker), false);
});

scenario(editor, "a second window runs its own server, and the first goes on", async () => {
  const first = editor.page;
  editor.page = await (first.context().browser() ?? assert.fail("no browser")).newPage();
  editor.page.setDefaultTimeout(TIMEOUT_MS);
  await editor.openFolder(folder);
  await editor.waitUntilIndexed();
  await editor.search(...REFUND);
  const running = () => editor.host.servers().filter(({ pid }) => existsSync(`/proc/${pid}`));
  await until(() => assert.equal(running().length, 2));
  await editor.page.close();
  editor.page = first;
  await editor.search(...REFUND);
  await editor.closePicker();
});

scenario(editor, "Set Up Server says that there is nothing to do", async () => {
  await editor.run("Concept Search: Set Up Server");
  await editor.notifications.filter({ hasText: "there is nothing to set up" }).waitFor();
});

test("the carried server answers a shell, an editor and an agent", () => {
  const check = path.resolve(__dirname, "../../../../standalone/check.py");
  const [python = ""] = readdirSync(carried("python/bin"));
  const { status, stderr } = spawnSync(carried(`python/bin/${python}`), ["-I", check], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
});

scenario(editor, "a package for another system names the one to install", async () => {
  writeFileSync(carried("target.txt"), "win32-x64");
  await editor.run("Concept Search: Restart Server");
  await until(() => assert.match(editor.host.log(), /is for win32-x64.* Install the package for linux-x64/));
  await editor.notifications.filter({ hasText: "this package is for win32-x64" }).waitFor();
});
