/** The server's life: indexing, crashes and restarts. */
import assert from "node:assert/strict";
import * as path from "node:path";
import { TAX } from "../../support/queries";
import { copyFixture, scenario, writeScript } from "../../support/scenario";
import { editor, newWindow } from "../../support/sharedEditor";
import { until } from "../../support/until";

const folder = copyFixture(editor, "server");

newWindow("the server's life", () => ({ folder }));

scenario(editor, "Rebuild Index reads the files again, and the status item opens the log", async () => {
  await editor.waitUntilIndexed();
  const logged = editor.host.log().length;
  await editor.run("Concept Search: Rebuild Index");
  await until(() => assert.match(editor.host.log().slice(logged), /Reading files.*declarations indexed/s));
  await editor.status.click();
  await editor.page
    .locator(".panel .view-line", { hasText: /declarations\sindexed/ })
    .first()
    .waitFor();
  await editor.run("View: Toggle Panel Visibility");
});

scenario(editor, "a killed server comes back, but not for ever", async () => {
  for (let kills = 1; kills <= 4; kills++) {
    const servers = editor.host.servers();
    process.kill(servers.at(-1)?.pid ?? assert.fail("no server"), "SIGKILL");
    if (kills === 4) break;
    await until(() => assert.equal(editor.host.servers().length, servers.length + 1));
    await editor.search(TAX, "Invoice.addSalesTax");
    await editor.closePicker();
  }
  await editor.waitForStatus(/stopped.*keeps ending \(SIGKILL\)/s);
  await editor.run("Concept Search: Restart Server");
  await editor.waitUntilIndexed();
});

scenario(
  editor,
  "a server that cannot start gives one message, and a new path takes effect at once",
  async () => {
    await editor.run("Notifications: Clear All Notifications");
    const servers = editor.host.servers();
    editor.host.configure({
      "conceptSearch.serverPath": writeScript(
        `${editor.host.home}/broken`,
        "echo 'no module named x' >&2; exit 3",
      ),
    });
    await editor.waitForStatus(/did not start \(exit code 3\): no module named x/);
    await editor.notifications.filter({ hasText: "did not start" }).waitFor();
    assert.equal(await editor.notifications.count(), 1);
    await until(() => assert.match(editor.host.log(), /no module named x/));
    assert.throws(() => process.kill(servers.at(-1)?.pid ?? NaN, 0), { code: "ESRCH" });
    editor.host.configure({ "conceptSearch.serverPath": undefined });
    await editor.waitUntilIndexed();
    await until(() => assert.equal(editor.host.servers().length, servers.length + 2));
  },
);

scenario(
  editor,
  "the picker says when vectors are being built, and refreshes when they are done",
  async () => {
    // The real server finishes this fixture too soon to be caught half-way.
    const script = path.resolve(__dirname, "../../support/halfIndexedServer.mjs");
    editor.host.configure({
      "conceptSearch.serverPath": writeScript(
        `${editor.host.home}/half`,
        `exec "${process.execPath}" "${script}"`,
      ),
    });
    await editor.waitForStatus(/indexing 40%/);
    await editor.search("anything", "byKeywords");
    const { title } = editor;
    assert.match(await title.innerText(), /Building vectors: 40%/);
    process.kill(
      await until(
        () =>
          editor.host.servers().find((server) => server.executable.endsWith("half"))?.pid ?? assert.fail(),
      ),
      "SIGUSR2",
    );
    await until(async () =>
      assert.deepEqual([await editor.labels(), await title.innerText()], [["byVectors"], "Concept Search"]),
    );
    await editor.closePicker();
  },
);

scenario(
  editor,
  "the picker fills in while libraries are read, and the server's words stay text",
  async () => {
    await editor.search("scope:libraries anything", "inLibrary");
    await editor.waitForStatus(/reading libraries 20%/);
    assert.match(await editor.title.innerText(), /^Reading libraries: 20%/);
    const markup = /\$\u200b\(zap\) \[a\]\u200b\(command:b\) <img>/g;
    const picker = editor.page.locator(".quick-input-widget");
    // The artifact, the reason and the note.
    assert.equal((await picker.innerText()).match(markup)?.length, 3);
    assert.equal(await picker.locator(".codicon-zap, img").count(), 0);
    assert.deepEqual(await picker.getByRole("link").allInnerTexts(), ["Show Libraries"]);
    await editor.input.fill("anything");
    await editor.expectFirst("byVectors");
    assert.equal(await editor.title.innerText(), "Concept Search");
    await editor.closePicker();
  },
);
