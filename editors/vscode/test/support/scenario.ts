import { cpSync, existsSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import type { Editor } from "./editor";

/** A copy of the Java fixture that a test may change. */
export function copyFixture(editor: Editor, name = "shop"): string {
  const folder = path.join(editor.host.home, name);
  cpSync(path.resolve(__dirname, "../fixture"), folder, { recursive: true });
  return folder;
}

export function writeScript(file: string, body: string): string {
  writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

/** PATH as on a computer where the server was never installed. */
export function pathWithoutServer(): string {
  return (process.env.PATH ?? "")
    .split(":")
    .filter((folder) => !existsSync(path.join(folder, "concept-search")))
    .join(":");
}

/** A test that leaves a screenshot and the log when it fails. */
export function scenario(editor: Editor, name: string, steps: () => Promise<void>): void {
  test(name, async (context) => {
    try {
      await steps();
    } catch (error) {
      context.diagnostic(editor.host.log().slice(-3000));
      await editor.screenshot(`failed ${name}`);
      // So that the next test does not fail for the same reason.
      await editor.press("Escape");
      await editor.input.waitFor({ state: "hidden" });
      const hasEdits = (await editor.page.locator(".tab.dirty").count()) > 0;
      await editor.run("View: Close All Editors");
      if (hasEdits) await editor.page.getByRole("button", { name: "Don't Save" }).click();
      throw error;
    }
  });
}
