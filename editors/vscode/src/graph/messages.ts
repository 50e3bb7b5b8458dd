import type { Direction, Graph, WorkspaceGraph } from "../protocol";

export const GRAPH_VIEW = "conceptSearch.graph";

/** What the graph's webview is sent, again whenever more of it is known. */
export interface GraphMessage {
  /** Changes with the method. */
  id: string;
  workspace: WorkspaceGraph;
  identifiers: Graph;
  /** Empty unless the graph is of a result. */
  why: string;
}

/** The way from the method to a node of its workspace graph, by indexes into the lists of neighbours. */
export interface NodePath {
  direction: Direction;
  steps: number[];
}

/** What the webview sends. */
export type WebviewMessage =
  | { type: "ready" }
  | { type: "openIdentifier"; node: number; byKey: boolean }
  | { type: "open"; path: NodePath; byKey: boolean }
  | { type: "expand"; path: NodePath }
  | { type: "centre"; path: NodePath };
