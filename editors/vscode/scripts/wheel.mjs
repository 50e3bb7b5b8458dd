// Builds the server's wheel into wheel/, with the checksum by which the extension notices a new one.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { env, platform } from "node:process";

const python = env.PYTHON ?? (platform === "win32" ? "python" : "python3");

export async function buildWheel() {
  await rm("wheel", { recursive: true, force: true });
  execFileSync(
    python,
    [
      "-m",
      "pip",
      "wheel",
      "--quiet",
      "--disable-pip-version-check",
      "--no-deps",
      "--wheel-dir",
      "wheel",
      "../..",
    ],
    { stdio: "inherit" },
  );
  const [file] = await readdir("wheel");
  const sha256 = createHash("sha256")
    .update(await readFile(`wheel/${file}`))
    .digest("hex");
  await writeFile("wheel/wheel.json", JSON.stringify({ file, sha256 }));
}
