/** Finding and running programs. The stand-ins are shell scripts, so these need a POSIX system. */
import assert from "node:assert/strict";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { Environments } from "../../src/server/environments";
import { configuredExecutable, Launcher } from "../../src/server/launcher";
import { findPython } from "../../src/server/python";

let root: string;
beforeEach(() => (root = realpathSync(mkdtempSync(path.join(tmpdir(), "concept search ")))));
afterEach(() => rmSync(root, { recursive: true }));

function script(name: string, body = ""): string {
  const file = path.join(root, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

function launcher(...searchPath: string[]): Launcher {
  const env = { PATH: searchPath.join(":"), PYTHONPATH: `${root}/project` };
  return new Launcher(`${root}/storage`, [`${root}/project`], env);
}

test("PATH never leads into the workspace, not even through a link", () => {
  const planted = script("project/bin/tool");
  const honest = script("project-tools/tool");
  symlinkSync(`${root}/project/bin`, `${root}/linked-folder`);
  mkdirSync(`${root}/links`);
  symlinkSync(planted, `${root}/links/tool`);
  const relative = path.relative(".", path.dirname(script("elsewhere/tool")));
  const found = launcher(
    "",
    relative,
    `${root}/project/bin`,
    `${root}/linked-folder`,
    `${root}/links`,
    `${root}/project-tools`,
  );
  assert.equal(found.find("tool"), honest);
});

test("a program inherits no way into the workspace", async () => {
  const report = script("report", 'pwd; echo "$PATH"; echo "[$PYTHONPATH]"');
  assert.deepEqual(await launcher(`${root}/project/bin`, "/bin").run(report, []), [
    `${root}/storage`,
    "/bin",
    "[]",
  ]);
});

test("a configured executable must be absolute and real", () => {
  assert.throws(() => configuredExecutable("serverPath", "bin/tool"), /serverPath must be an absolute path/);
  assert.throws(() => configuredExecutable("serverPath", root), /not an executable file/);
});

test("an old or broken Python is passed over for a good one", async () => {
  script("bin/python3", "echo python 3 10 True");
  script("bin/python", "exit 9");
  const good = script("bin/python3.12", 'test "$1" = -I && echo python 3 12 True');
  assert.equal(await findPython(launcher(`${root}/bin`), ""), good);
});

test("each lack of Python has its own message", async () => {
  await assert.rejects(findPython(launcher(), ""), /there is no Python on PATH\. Install it/);
  await assert.rejects(findPython(launcher(), script("old", "echo python 3 8 True")), /old is Python 3\.8/);
  await assert.rejects(findPython(launcher(), script("bare", "echo python 3 11 False")), /python3-venv/);
});

/** Makes an "environment" whose Python does what `pip` says. */
function install(sha256: string, pip = "", signal?: AbortSignal): Promise<void> {
  script("template/bin/python", pip);
  script("template/bin/concept-search");
  const python = script("python", `cp -R "${root}/template/bin" "$4"`);
  return environments(sha256).install(launcher("/bin", "/usr/bin"), python, { signal });
}

function environments(sha256: string): Environments {
  return new Environments(`${root}/storage`, { file: "a.whl", sha256 });
}

function dateBeforeBoot(): void {
  for (const name of readdirSync(`${root}/storage`)) utimesSync(`${root}/storage/${name}`, 0, 0);
}

test("a new wheel needs a new environment, and the old one stays for the windows that run it", async () => {
  assert.equal(await environments("one").wereSetUp(), false);
  await install("one");
  assert.match((await environments("one").server()) ?? "", /bin\/concept-search$/);
  assert.deepEqual(
    [await environments("two").server(), await environments("two").wereSetUp()],
    [undefined, true],
  );
  dateBeforeBoot();
  await install("two");
  await environments("two").removeUnused();
  assert.ok(await environments("one").server());
  assert.ok(await environments("two").server());
});

test("after the computer's next start, only the environments that are used again stay", async () => {
  for (const wheel of ["one", "two", "three"]) await install(wheel);
  dateBeforeBoot();
  const used = [await environments("one").server(), await environments("three").server()];
  await environments("three").removeUnused();
  const left = readdirSync(`${root}/storage`).map((name) => `${root}/storage/${name}/bin/concept-search`);
  assert.deepEqual(left.sort(), used.sort());
});

test("a second set-up from one wheel takes the place of the first", async () => {
  await install("one");
  const damaged = await environments("one").server();
  await install("one");
  assert.notEqual(await environments("one").server(), damaged);
});

test("a failed or cancelled set-up leaves the working environment alone", async () => {
  await install("one");
  const before = readdirSync(`${root}/storage`);
  await assert.rejects(
    install("one", "echo 'no matching distribution' >&2; exit 1"),
    /no matching distribution/,
  );
  await assert.rejects(install("one", "exec sleep 60", AbortSignal.timeout(300)), { name: "AbortError" });
  assert.deepEqual(readdirSync(`${root}/storage`), before);
});

test("an environment whose Python is gone is not used", async () => {
  await install("one");
  rmSync(path.join((await environments("one").server()) ?? assert.fail(), "../python"));
  assert.equal(await environments("one").server(), undefined);
});

test("another window's set-up is left to finish, and an abandoned one is removed", async () => {
  for (const name of ["busy", "abandoned"]) mkdirSync(`${root}/storage/server-${name}`, { recursive: true });
  utimesSync(`${root}/storage/server-abandoned`, 0, 0);
  await environments("one").removeUnused();
  assert.deepEqual(
    readdirSync(`${root}/storage`).filter((name) => /busy|abandoned/.test(name)),
    ["server-busy"],
  );
});
