import { configuredExecutable, type Launcher } from "./launcher";

const OLDEST_MINOR = 11;
const NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const PROBE =
  "import sys, pkgutil; print('python', *sys.version_info[:2], any(m[1] == 'ensurepip' for m in pkgutil.iter_modules()))";
const PROBE_TIMEOUT_MS = 30_000;

/** A Python that can hold the server. Otherwise fails with one message that says what to do. */
export async function findPython(launcher: Launcher, configured: string): Promise<string> {
  const candidates = configured
    ? [configuredExecutable("pythonPath", configured)]
    : NAMES.flatMap((name) => launcher.find(name) ?? []);
  let firstFault: string | undefined;
  for (const python of candidates) {
    const fault = await faultOf(launcher, python);
    if (!fault) return python;
    firstFault ??= `${python} ${fault}`;
  }
  throw new Error(
    `the server needs Python 3.${OLDEST_MINOR} or later, but ${firstFault ?? "there is no Python on PATH"}. ` +
      `Install it or set conceptSearch.pythonPath, then run "Concept Search: Set Up Server".`,
  );
}

async function faultOf(launcher: Launcher, python: string): Promise<string | undefined> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const output = await launcher.run(python, ["-I", "-c", PROBE], { signal }).catch(() => []);
  const [, major, minor, hasPip] = /^python (\d+) (\d+) (\w+)$/m.exec(output.join("\n")) ?? [];
  if (!major || !minor) return "does not run as Python 3";
  if (Number(major) === 3 && Number(minor) < OLDEST_MINOR) return `is Python ${major}.${minor}`;
  return hasPip === "True" ? undefined : "lacks its venv package (python3-venv on Debian and Ubuntu)";
}
