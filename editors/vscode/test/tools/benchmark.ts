/** `npm run benchmark -- PATH`: the time from the last keystroke to the updated list, in a real VS Code. */
import { cpus } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { Editor } from "../support/editor";
import { INDEX_TIMEOUT_MS, runTool } from "./tool";

const KEY_INTERVAL_MS = 120;
const QUERIES = [
  "close the connection when the session expires",
  "elect a new leader",
  "write a snapshot to disk",
  "check the permissions of a user",
  "parse the configuration file",
  "retry after a failure",
  "delete old log files",
  "send a heartbeat",
  "limit the number of requests",
  "compute a checksum",
  "load the certificate from a key store",
  "notify the watchers of a change",
  "validate a path",
  "shut down all threads",
  "read the length of a packet",
  "pick a random server",
  "flush pending writes",
  "convert bytes to a string",
  "report latency statistics",
  "wait until the port is open",
];

runTool("benchmark", async (editor, folder) => {
  await editor.start(folder);
  await editor.waitUntilIndexed(INDEX_TIMEOUT_MS);
  await editor.openPicker();
  await measure(editor, "warm up the model");
  const times: number[] = [];
  for (const query of QUERIES) times.push(await measure(editor, query));
  times.sort((a, b) => a - b);
  const at = (share: number) => `${(times[Math.ceil(share * times.length) - 1] ?? NaN).toFixed(0)} ms`;
  console.log(`Last keystroke to updated list, ${times.length} queries typed at ${KEY_INTERVAL_MS} ms a key`);
  console.log(
    `median ${at(0.5)}, p95 ${at(0.95)}, slowest ${at(1)} (${cpus().length} x ${cpus()[0]?.model ?? "CPU"})`,
  );
});

/** Times in the page: from the last key to the frame after the last change to the list. */
async function measure(editor: Editor, query: string): Promise<number> {
  await editor.input.fill("");
  const clock = await editor.page.evaluateHandle(() => {
    const list = document.querySelector(".quick-input-list .monaco-list-rows") as HTMLElement;
    const state = { key: 0, list: 0, text: "", stop: new AbortController() };
    document.addEventListener("keydown", (event) => (state.key = event.timeStamp), {
      capture: true,
      signal: state.stop.signal,
    });
    const observer = new MutationObserver(() => {
      // Typing also redraws the old rows, which is no update.
      const text = [...list.children]
        .map((row) => `${row.getAttribute("data-index") ?? ""} ${row.textContent}`)
        .sort()
        .join();
      if (text !== state.text) requestAnimationFrame(() => (state.list = performance.now()));
      state.text = text;
    });
    observer.observe(list, { childList: true, subtree: true, characterData: true });
    state.stop.signal.addEventListener("abort", () => observer.disconnect());
    return state;
  });
  await editor.page.keyboard.type(query, { delay: KEY_INTERVAL_MS });
  await delay(2000);
  const time = await clock.evaluate((state) => {
    state.stop.abort();
    return state.list - state.key;
  });
  // The last letter may leave the visible rows as they were. One more word changes them.
  if (time > 0) return time;
  if (query.length > 80) throw new Error(`the list does not change for "${query}"`);
  return measure(editor, `${query} io`);
}
