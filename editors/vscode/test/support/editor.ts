import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import { CodeServer, type Options } from "./codeServer";
import { TIMEOUT_MS, until } from "./until";

export const SEARCH_KEY = "Control+Shift+Alt+F";
const EXTENSION = "concept-search.concept-search";

export interface WindowOptions extends Options {
  size?: { width: number; height: number };
  scale?: number;
}

/** What a user can see and do in VS Code. */
export class Editor {
  page!: Page;
  private browser?: Browser;
  private address = "";

  constructor(readonly host = new CodeServer()) {}

  async start(folder: string, options: WindowOptions = {}): Promise<void> {
    this.address = await this.host.start(options);
    const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], {
      encoding: "utf8",
    }).trim();
    this.browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    await this.openWindow(this.browser, folder, options);
  }

  /** Another window of the same VS Code. It ends with the first. */
  async openBeside(first: Editor, folder: string): Promise<void> {
    this.address = first.address;
    await this.openWindow(first.browser ?? assert.fail("the first window is not open"), folder, {});
  }

  private async openWindow(browser: Browser, folder: string, options: WindowOptions): Promise<void> {
    this.page = await browser.newPage({
      viewport: options.size ?? { width: 1280, height: 800 },
      deviceScaleFactor: options.scale,
    });
    this.page.setDefaultTimeout(TIMEOUT_MS);
    // Nothing leaves this machine.
    await this.page.context().route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    await this.openFolder(folder);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    await this.host.stop();
  }

  async openFolder(folder: string): Promise<void> {
    const kind = folder.endsWith(".code-workspace") ? "workspace" : "folder";
    // Now and then, code-server shows a workspace without its folders until it is loaded again.
    await until(async () => {
      await this.page.goto(`${this.address}/?${kind}=${encodeURIComponent(folder)}`);
      await this.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor({ timeout: 30_000 });
    });
  }

  get status(): Locator {
    return this.page.locator(`.statusbar-item[id="${EXTENSION}.status"]`);
  }

  get input(): Locator {
    return this.page.locator(".quick-input-box input");
  }

  get rows(): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row");
  }

  row(index: number): Locator {
    return this.rows.and(this.page.locator(`[data-index="${index}"]`));
  }

  get title(): Locator {
    return this.page.locator(".quick-input-title");
  }

  get keptRows(): Locator {
    return this.page.locator(".sidebar .customview-tree .monaco-list-row");
  }

  get notifications(): Locator {
    return this.page.locator(".notifications-toasts .notification-list-item");
  }

  get graph(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
  }

  async waitForStatus(expected: RegExp, timeout?: number): Promise<void> {
    await until(
      async () => assert.match((await this.status.getAttribute("aria-label")) ?? "", expected),
      timeout,
    );
  }

  async waitUntilIndexed(timeout?: number): Promise<void> {
    await this.waitForStatus(/declarations indexed/, timeout);
  }

  async run(command: string): Promise<void> {
    const row = this.rows.filter({ has: this.page.getByText(command, { exact: true }) }).first();
    // A view that has just opened may still take the focus, which closes the palette.
    await until(async () => {
      await this.press("F1");
      await this.input.fill(`>${command}`, { timeout: 5000 });
      await row.waitFor({ timeout: 5000 });
    });
    await row.click();
  }

  async copy(text: string): Promise<void> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  }

  async chooseFromMenu(item: string): Promise<void> {
    // A menu ignores clicks for a moment after it opens.
    await this.page.getByRole("menuitem", { name: item }).hover();
    await this.press("Enter");
  }

  async closeEditors(): Promise<void> {
    await this.run("View: Close All Editors");
    await until(async () => assert.deepEqual(await this.tabs(), []));
  }

  async openFile(name: string, line = 1): Promise<void> {
    await this.press("F1");
    await this.input.fill(`${name}:${line}`);
    await this.rows.filter({ hasText: name }).first().click();
    await this.expectCursor(name, `Ln ${line}, Col 1`);
  }

  async openPicker(): Promise<void> {
    await this.press(SEARCH_KEY);
    await this.waitForPicker();
  }

  async waitForPicker(): Promise<void> {
    await this.page.getByPlaceholder("Describe the code you are looking for").waitFor();
  }

  async closePicker(): Promise<void> {
    await this.press("Escape");
    await this.input.waitFor({ state: "hidden" });
  }

  /** Opens the picker, and waits until the query's first row is the one named. */
  async search(query: string, first: string): Promise<void> {
    await this.openPicker();
    await this.input.fill(query);
    await this.expectFirst(first);
  }

  async expectFirst(label: string): Promise<void> {
    await until(async () => assert.equal((await this.labels())[0], label));
  }

  /** The labels of the visible rows, from the top. The list reuses its elements in any order. */
  async labels(): Promise<string[]> {
    return this.rows.evaluateAll((rows) =>
      rows
        .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
        .map((row) => row.querySelector(".label-name")?.textContent.trim() ?? ""),
    );
  }

  async tabs(): Promise<string[]> {
    return this.page.locator(".tabs-container .tab .label-name").allInnerTexts();
  }

  async expectActiveTab(name: string): Promise<void> {
    const tab = this.page.locator(".editor-group-container.active .tab.active .label-name");
    await until(async () => assert.deepEqual(await tab.allInnerTexts(), [name]));
  }

  async expectCursor(file: string, position: string): Promise<void> {
    await this.expectActiveTab(file);
    const shown = this.page.locator('[id="status.editor.selection"]');
    await until(async () => assert.equal((await shown.innerText()).trim(), position));
  }

  async expectNoEdits(): Promise<void> {
    assert.equal(await this.page.locator(".tabs-container .tab.dirty").count(), 0);
  }

  async closeWithoutSaving(): Promise<void> {
    await this.run("View: Close Editor");
    await this.page.getByRole("button", { name: "Don't Save" }).click();
    await this.page.locator(".tabs-container .tab.dirty").waitFor({ state: "hidden" });
  }

  /** Waits until the editor in view shows the text. */
  async expectText(text: string): Promise<void> {
    await this.page.locator(".editor-instance .view-lines").getByText(text).first().waitFor();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({
      path: path.resolve(__dirname, "../../test-results", `${name.replace(/\W+/g, "-")}.png`),
    });
  }
}
