/** The one VS Code that the files in e2e/shared use. */
import { after, test } from "node:test";
import manifest from "../../package.json";
import { Editor } from "./editor";

const DEFAULTS = Object.keys(manifest.contributes.configuration.properties).map((name) => [name, undefined]);

export const editor = new Editor();
let hasStarted = false;
after(() => editor.stop());

/** The scenarios that follow run in a new window, on the folder that `prepare` gives, with only its settings. */
export function newWindow(
  name: string,
  prepare: () => { folder: string; settings?: Record<string, unknown>; waits?: boolean },
): void {
  test(`a window opens for ${name}`, async () => {
    const { folder, settings, waits = true } = prepare();
    if (hasStarted) {
      // First, so that the old window's server does not act on the settings.
      await editor.page.goto("about:blank");
      editor.host.configure({ ...(Object.fromEntries(DEFAULTS) as object), ...settings });
      await editor.openFolder(folder);
    } else {
      hasStarted = true;
      await editor.start(folder, { settings, env: { HOME: editor.host.home } });
    }
    if (waits) await editor.waitUntilIndexed();
  });
}
