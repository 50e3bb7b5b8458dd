import type { Readable, Writable } from "node:stream";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
  type StaticFeature,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import { RESOURCES, SOURCE_DOCUMENTS } from "../languages";
import { log } from "../log";
import type { Settings } from "../protocol";

// The server offers these for other editors. Ctrl+T would send one word, then filter and re-sort the answer,
// and its command for similar code would take the place of ours.
const LEFT_OUT = ["workspace/symbol", "workspace/executeCommand"];

/** A language client that only synchronises documents and fetches code actions. Restarts and messages to the user are not its job. */
export class Client extends LanguageClient {
  constructor(reader: Readable, writer: Writable, settings: Settings) {
    super("conceptSearch", "Concept Search", () => Promise.resolve({ reader, writer }), {
      documentSelector: SOURCE_DOCUMENTS,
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

  /** They stay out of the client's own selector, which would offer code actions in them too. */
  synchroniseResources(): void {
    const documentSelector = RESOURCES.map((resource) => ({ ...resource, scheme: "file" }));
    const syncKind = TextDocumentSyncKind.Full;
    const registration = { id: "resources", registerOptions: { documentSelector, syncKind } } as const;
    this.getFeature("textDocument/didOpen").register(registration);
    this.getFeature("textDocument/didChange").register(registration);
    this.getFeature("textDocument/didSave").register(registration);
    this.getFeature("textDocument/didClose").register(registration);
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
