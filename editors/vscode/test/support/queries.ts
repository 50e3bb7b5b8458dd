import { execFileSync } from "node:child_process";
import type { Editor } from "./editor";

export const REDIRECTS = "follow http redirects to the final location";
export const TAX = "add the sales tax to the amount";

/** The names that the command line finds, best first. */
export function serverOrder(editor: Editor, folder: string, query: string): string[] {
  const env = { ...process.env, CONCEPT_SEARCH_CACHE: editor.host.cache };
  const output = execFileSync("concept-search", ["search", query, folder, "--json", "-n", "30"], {
    env,
    encoding: "utf8",
  });
  const { results } = JSON.parse(output) as { results: { container: string; name: string }[] };
  return results.map(({ container, name }) => (container ? `${container}.${name}` : name));
}
