import type { Graph } from "../protocol";

/** What the graph's webview is sent. `why` is empty unless the graph is of a result. */
export interface GraphMessage {
  graph: Graph;
  why: string;
}

/** What the webview sends. */
export type WebviewMessage = { type: "ready" } | { type: "open"; node: number; byKey: boolean };
