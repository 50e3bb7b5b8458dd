/** Finding and running programs. The stand-ins are shell scripts, so these need a POSIX system. */
import assert from "node:assert/strict";
import fs, {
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
import { LoadError, withSomePython } from "../../src/server/python";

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

test("a Windows alias is found, although stat fails on it", (context) => {
  const alias = script("WindowsApps/python");
  context.mock.method(fs, "statSync", () => {
    throw Object.assign(new Error("permission denied"), { code: "EACCES" });
  });
  assert.equal(launcher(`${root}/empty`, `${root}/WindowsApps`).find("python"), alias);
  assert.equal(configuredExecutable("pythonPath", alias), alias);
});

/** The versions that are tried, when `failures` says which ones fail. */
async function tried(failures: Record<string, Error> = {}, configured = ""): Promise<string[]> {
  const versions: string[] = [];
  await withSomePython(launcher(`${root}/bin`), configured, new AbortController().signal, ({ version }) => {
    versions.push(version);
    return failures[version] ? Promise.reject(failures[version]) : Promise.resolve();
  });
  return versions;
}

test("an old or broken Python is passed over for a good one", async () => {
  script("bin/python3", "echo python 3 10 True");
  script("bin/python", "exit 9");
  script("bin/python3.12", 'test "$1" = -I && echo python 3 12 True');
  assert.deepEqual(await tried(), ["3.12"]);
});

test("when a Python cannot install the server the next is tried, and none twice", async () => {
  for (const name of ["python3", "python"]) script(`bin/${name}`, "echo python 3 15 True /usr");
  // Windows' launcher, which alone knows of the other versions.
  script("bin/py", 'case "$1" in -3.13|-3.12) echo python 3 ${1#-3.} True;; *) exit 103;; esac');
  assert.deepEqual(await tried({ "3.15": new Error("no wheel") }), ["3.15", "3.13"]);
});

test("when none can, the message has each one's reason", async () => {
  script("bin/python3", "echo python 3 15 True");
  script("bin/python3.13", "echo python 3 13 True");
  const failures = { "3.15": new Error("no wheel"), "3.13": new Error("no index") };
  await assert.rejects(tried(failures), /3\.15 \(no wheel\).*3\.13 \(no index\).*package index/);
  await assert.rejects(
    tried({ ...failures, "3.13": new LoadError("install the Visual C++ runtime") }),
    /the server cannot run: install the Visual C\+\+ runtime/,
  );
});

test("a configured Python is the only one that is tried", async () => {
  script("bin/python3", "echo python 3 13 True");
  await assert.rejects(
    tried({ "3.15": new Error("no wheel") }, script("mine", "echo python 3 15 True")),
    /no wheel/,
  );
});

test("a cancelled set-up tries no other Python", async () => {
  script("bin/python3", "echo python 3 14 True");
  script("bin/python3.13", "echo python 3 13 True");
  const abort = new AbortController();
  const cancelled = withSomePython(launcher(`${root}/bin`), "", abort.signal, ({ version }) => {
    abort.abort();
    return version === "3.14" ? Promise.reject(new Error("killed")) : Promise.resolve();
  });
  await assert.rejects(cancelled, { name: "AbortError" });
});

test("each lack of Python has its own message", async () => {
  await assert.rejects(tried(), /there is no Python on PATH\. Install it/);
  await assert.rejects(tried({}, script("old", "echo python 3 8 True")), /old is Python 3\.8/);
  await assert.rejects(tried({}, script("bare", "echo python 3 11 False")), /python3-venv/);
});

/** Makes an "environment" whose Python does what `pip` says. */
function install(sha256: string, pip = "", signal?: AbortSignal, server = ""): Promise<void> {
  script("template/bin/python", pip);
  script("template/bin/concept-search", server);
  const executable = script("python", `cp -R "${root}/template/bin" "$4"`);
  const python = { executable, args: [], version: "3.13" };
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

test("a server that cannot load fails the set-up with its own message", async () => {
  const server = "echo 'concept-search: install the Visual C++ runtime' >&2; exit 2";
  await assert.rejects(
    install("one", "", undefined, server),
    new LoadError("install the Visual C++ runtime"),
  );
  assert.deepEqual(readdirSync(`${root}/storage`), []);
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
