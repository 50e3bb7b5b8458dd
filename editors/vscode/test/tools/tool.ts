import { existsSync } from "node:fs";
import * as path from "node:path";
import { Editor } from "../support/editor";

export const INDEX_TIMEOUT_MS = 30 * 60 * 1000;

/** Runs a tool on the Java folder that the command line names. */
export function runTool(name: string, tool: (editor: Editor, folder: string) => Promise<void>): void {
  const [argument] = process.argv.slice(2);
  const folder = argument && path.resolve(process.env.INIT_CWD ?? ".", argument);
  if (!folder || !existsSync(folder)) {
    console.error(`Usage: npm run ${name} -- JAVA_FOLDER`);
    process.exit(2);
  }
  const editor = new Editor();
  tool(editor, folder)
    .finally(() => editor.stop())
    .catch((error: unknown) => {
      console.error(error);
      process.exitCode = 1;
    });
}
