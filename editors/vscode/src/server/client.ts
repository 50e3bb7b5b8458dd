import type { Readable, Writable } from "node:stream";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
  type StaticFeature,
} from "vscode-languageclient/node";
import { SOURCES } from "../languages";
import { log } from "../log";
import type { Settings } from "../protocol";

// The server offers these for other editors. Ctrl+T would send one word, then filter and re-sort the answer,
// and its command for similar code would take the place of ours.
const LEFT_OUT = ["workspace/symbol", "workspace/executeCommand"];

/** A language client that only synchronises documents and fetches code actions. Restarts and messages to the user are not its job. */
export class Client extends LanguageClient {
  constructor(reader: Readable, writer: Writable, settings: Settings) {
    super("conceptSearch", "Concept Search", () => Promise.resolve({ reader, writer }), {
      documentSelector: SOURCES.map((source) => ({ ...source, scheme: "file" })),
      initializationOptions: { ...settings, status: true },
      initializationFailedHandler: () => false,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({
          action: CloseAction.DoNotRestart,
          handled: true,
          message: "The connection closed.",
        }),
      },
    });
  }

  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    if ("registrationType" in feature && LEFT_OUT.includes(feature.registrationType.method)) return;
    super.registerFeature(feature);
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    // The status item shows progress already.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}
