/** What the graph's webview sends. In the other direction goes only a `Graph`. */
export type WebviewMessage = { type: "ready" } | { type: "open"; node: number };
