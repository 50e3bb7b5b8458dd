import { messageOf } from "../text";
import { configuredExecutable, type Launcher } from "./launcher";

const OLDEST_MINOR = 11;
// onnxruntime has wheels for these. A newer Python is tried all the same, since it will get them.
const IS_INTEL_MAC = process.platform === "darwin" && process.arch === "x64";
const NEEDED = `Python 3.${OLDEST_MINOR} to ${IS_INTEL_MAC ? "3.13" : "3.14"}`;
const VERSIONS = ["3.14", "3.13", "3.12", "3.11"];
const PROBE =
  "import sys, pkgutil; print('python', *sys.version_info[:2], any(m[1] == 'ensurepip' for m in pkgutil.iter_modules()), ascii(sys.base_prefix))";
const PROBE_TIMEOUT_MS = 30_000;
const AGAIN = `run "Concept Search: Set Up Server".`;

interface Command {
  executable: string;
  args: string[];
}

export interface Python extends Command {
  version: string;
}

/** The server was installed, but does not run. The message is its own. */
export class LoadError extends Error {}

/** Tries `install` with one Python after another. If none will do, fails with one message that says what to do. */
export async function withSomePython(
  launcher: Launcher,
  configured: string,
  signal: AbortSignal,
  install: (python: Python) => Promise<void>,
): Promise<void> {
  const tried = new Set<string>();
  const failures = new Map<Python, unknown>();
  let firstFault: string | undefined;
  for (const command of candidates(launcher, configured)) {
    const found = await probe(launcher, command);
    signal.throwIfAborted();
    if ("fault" in found) {
      firstFault ??= `${command.executable} ${found.fault}`;
    } else if (!tried.has(found.identity)) {
      tried.add(found.identity);
      const python = { ...command, version: found.version };
      try {
        await install(python);
        return;
      } catch (error) {
        failures.set(python, error);
      }
    }
  }
  if (failures.size > 0) throw new Error(explain(failures));
  throw new Error(
    `the server needs ${NEEDED}, but ${firstFault ?? "there is no Python on PATH"}. ` +
      `Install it or set conceptSearch.pythonPath, then ${AGAIN}`,
  );
}

function candidates(launcher: Launcher, configured: string): Command[] {
  if (configured) return [{ executable: configuredExecutable("pythonPath", configured), args: [] }];
  const onPath = (name: string, ...args: string[]) => {
    const executable = launcher.find(name);
    return executable ? [{ executable, args }] : [];
  };
  return [
    ...["python3", "python", "py"].flatMap((name) => onPath(name)),
    // On Windows, the other versions are usually known only to `py`.
    ...VERSIONS.flatMap((version) => [...onPath(`python${version}`), ...onPath("py", `-${version}`)]),
  ];
}

/** `identity` is the same for every name of one installation. */
async function probe(
  launcher: Launcher,
  { executable, args }: Command,
): Promise<{ version: string; identity: string } | { fault: string }> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const output = await launcher.run(executable, [...args, "-I", "-c", PROBE], { signal }).catch(() => []);
  const [identity, minor, hasPip] = /^python 3 (\d+) (\w+).*/m.exec(output.join("\n")) ?? [];
  if (!identity || !minor) return { fault: "does not run as Python 3" };
  if (Number(minor) < OLDEST_MINOR) return { fault: `is Python 3.${minor}` };
  if (hasPip !== "True") return { fault: "lacks its venv package (python3-venv on Debian and Ubuntu)" };
  return { version: `3.${minor}`, identity };
}

function explain(failures: Map<Python, unknown>): string {
  // That attempt got furthest, so it is the one to mend.
  const unloadable = [...failures.values()].find((error) => error instanceof LoadError);
  if (unloadable)
    return `the server cannot run: ${unloadable.message.replace(/\.$/, "")}. Afterwards, ${AGAIN}`;
  const attempts = [...failures].map(
    ([{ version }, error]) => `with Python ${version} (${messageOf(error)})`,
  );
  return `set-up failed ${attempts.join(", and ")}. It needs ${NEEDED}, and a package index that pip can reach. Check those, then ${AGAIN}`;
}
