/** A computer without the server, and an untrusted workspace that offers its own programs. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";
import { Editor } from "../support/editor";
import { writeArchive, writeJdk } from "../support/libraries";
import { copyFixture, pathWithoutServer, scenario, writeScript } from "../support/scenario";
import { until } from "../support/until";

const SET_UP_TIMEOUT_MS = 600_000;

const editor = new Editor();
const { home, storage } = editor.host;
const folder = copyFixture(editor);
const marker = path.join(home, "the-workspace-ran");

/** A stand-in for Python, in whose environments pip and the server are the given shell commands. */
function writePython(file: string, version: string, pip: string, server = ""): string {
  mkdirSync(`${file}-bin`);
  writeScript(`${file}-bin/python`, pip);
  writeScript(`${file}-bin/concept-search`, server);
  return writeScript(
    file,
    `if [ "$3" = venv ]; then cp -R "${file}-bin" "$4/bin"; else echo python ${version} True; fi`,
  );
}

before(async () => {
  for (const each of [`${folder}/bin`, `${folder}/.vscode`, `${home}/notes`, `${home}/bin`]) mkdirSync(each);
  writeFileSync(`${home}/notes/notes.txt`, "No Java here.\n");
  for (const name of ["concept-search", "python3"]) writeScript(`${folder}/bin/${name}`, `touch "${marker}"`);
  for (const name of ["pip", "venv", "numpy", "sitecustomize"])
    writeFileSync(`${folder}/${name}.py`, `open("${marker}", "w")\n`);
  const workspaceSettings = {
    "conceptSearch.serverPath": `${folder}/bin/concept-search`,
    "conceptSearch.pythonPath": `${folder}/bin/python3`,
    "conceptSearch.model": `${folder}/no-such-model`,
    "conceptSearch.libraries": [writeArchive(`${folder}/planted-sources.jar`, "text")],
    "conceptSearch.jdk": writeJdk(`${folder}/planted-jdk`),
  };
  writeFileSync(`${folder}/.vscode/settings.json`, JSON.stringify(workspaceSettings));
  writePython(`${home}/bin/python3`, "3 15", "echo No matching distribution found for onnxruntime; exit 1");
  writeScript(`${home}/bin/python`, `exec "${execFileSync("which", ["python3"]).toString().trim()}" "$@"`);
  await editor.start(`${home}/notes`, {
    untrusted: true,
    env: { PATH: `${home}/bin:${pathWithoutServer()}:${folder}/bin` },
    settings: {
      "conceptSearch.pythonPath": writeScript(`${home}/old-python`, "echo python 3 9 True"),
      "conceptSearch.libraries": ["planted-sources.jar", writeArchive(`${home}/own-sources.jar`, "vendor")],
      "conceptSearch.jdk": writeJdk(`${home}/own-jdk`),
    },
  });
});
after(() => editor.stop());

const environments = () => readdirSync(storage).filter((name) => name.startsWith("server-"));

scenario(editor, "the extension stays off where there is no Java", async () => {
  await editor.run("Developer: Show Running Extensions");
  // This built-in extension is among the last to start.
  await editor.page.locator(".runtime-extensions-editor").getByText("Merge Conflict").waitFor();
  assert.equal(await editor.status.count(), 0);
  assert.equal(editor.host.log(), "");
});

scenario(editor, "a Python that is too old gives one message that says what to do", async () => {
  await editor.openFolder(folder);
  await editor.notifications.getByRole("button", { name: "Set Up" }).click();
  await editor.notifications
    .filter({ hasText: /needs Python 3.11 to 3.14, but .* is Python 3.9\. Install it/ })
    .waitFor();
  await editor.waitForStatus(/not set up/);
  await until(async () => assert.equal(await editor.notifications.count(), 1));
  assert.deepEqual(editor.host.servers(), []);
});

scenario(editor, "a server that is installed but cannot load gives its own message", async () => {
  const server = `echo "concept-search: install the Visual C++ runtime" >&2; exit 2`;
  editor.host.configure({ "conceptSearch.pythonPath": writePython(`${home}/python`, "3 13", "", server) });
  await editor.notifications.getByRole("button", { name: "Set Up" }).click();
  await editor.notifications.filter({ hasText: "cannot run: install the Visual C++ runtime" }).waitFor();
  await editor.waitForStatus(/not set up/);
  assert.deepEqual(environments(), []);
  // VS Code would hide the next offer if it followed these notifications at once.
  await editor.notifications.filter({ hasText: "Setting up Concept Search" }).waitFor({ state: "hidden" });
});

scenario(
  editor,
  "one click sets the server up from the carried wheel, with the first Python that can",
  async () => {
    editor.host.configure({ "conceptSearch.pythonPath": undefined });
    await editor.notifications.getByRole("button", { name: "Set Up" }).click();
    await editor.notifications.filter({ hasText: "Setting up Concept Search" }).waitFor();
    await editor.waitUntilIndexed(SET_UP_TIMEOUT_MS);
    assert.match(editor.host.log(), /with Python 3\.15.*No matching distribution.*with Python 3\./s);
    await editor.search("give the money back to the customer", "Invoice.refundPayment");
    await editor.press("Enter");
    await editor.expectCursor("Invoice.java", "Ln 18, Col 23 (13 selected)");
    assert.deepEqual(
      editor.host.servers().map((server) => server.executable),
      environments().map((name) => `${storage}/${name}/bin/concept-search`),
    );
  },
);

scenario(editor, "an environment from another wheel is replaced without a question", async () => {
  const [old = ""] = environments();
  writeFileSync(`${storage}/${old}/wheel.sha256`, "an older wheel");
  await editor.run("Concept Search: Restart Server");
  await editor.waitForStatus(/setting up/);
  await editor.waitUntilIndexed(SET_UP_TIMEOUT_MS);
  assert.ok(!editor.host.servers().at(-1)?.executable.includes(old));
  // Another window may still be running the old one, and starts its workers from those files.
  assert.match(
    execFileSync(`${storage}/${old}/bin/concept-search`, ["--version"]).toString(),
    /^concept-search \d/,
  );
});

scenario(
  editor,
  "the old environment goes once it has not been used since the computer started",
  async () => {
    const running = editor.host.servers().at(-1)?.executable;
    for (const name of environments()) utimesSync(`${storage}/${name}`, 0, 0);
    await editor.run("Concept Search: Restart Server");
    await until(() =>
      assert.deepEqual(
        environments().map((name) => `${storage}/${name}/bin/concept-search`),
        [running],
      ),
    );
    await editor.waitUntilIndexed();
  },
);

scenario(editor, "the workspace chooses neither libraries nor the JDK", async () => {
  await editor.run("Concept Search: Show Libraries");
  await editor.rows.filter({ hasText: "own-jdk" }).waitFor();
  const listed = (await editor.rows.allInnerTexts()).join();
  assert.match(listed, /own-sources\.jar/);
  assert.doesNotMatch(listed, /planted/);
  await editor.closePicker();
});

scenario(editor, "the workspace ran nothing, and chooses the model only once it is trusted", async () => {
  assert.doesNotMatch(editor.host.log(), /no-such-model/);
  await editor.run("Workspaces: Manage Workspace Trust");
  await editor.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await until(() => assert.match(editor.host.log(), /no-such-model/));
  assert.equal(existsSync(marker), false);
});
