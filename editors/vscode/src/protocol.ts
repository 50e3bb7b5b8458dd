/** The server's own messages, as docs/lsp.md describes them. */

export interface Position {
  line: number;
  character: number;
}
export interface Range {
  start: Position;
  end: Position;
}

export type Scope = "workspace" | "libraries" | "all";

export interface SimilarQuestion {
  uri: string;
  range: Range;
  scope?: Scope;
}
export type Question = { query: string } | SimilarQuestion;

export interface Reason {
  kind: string;
  text: string;
}

export interface Result {
  uri: string;
  range: Range;
  selectionRange: Range;
  /** From the place that answers best to the end of its line. */
  matchRange: Range | null;
  matchText: string | null;
  /** The requests that it handles, such as `GET /orders/{id}`. */
  route: string | null;
  name: string;
  container: string;
  kind: string;
  signature: string;
  summary: string;
  library: string | null;
  /** In a library, and not part of its public API. */
  internal: boolean;
  reasons: Reason[];
  why: string;
}

export interface Answer {
  results: Result[];
  complete: boolean;
  /** Whether it will be clearly better later. An incomplete answer may be good already. */
  early?: boolean;
  filesIndexed: number;
  filesTotal: number;
  note: string;
  /** Says that probably nothing answers the query. Empty if something does. */
  doubt?: string;
  /** What similar code is similar to. */
  subject?: string;
}

export interface Libraries {
  libraries: { name: string; archive: string }[];
  withoutSources: { name: string; command: string }[];
  problems: { path: string; reason: string }[];
}

/** Why a result was found, for its graph to mark. */
export interface Match {
  reasons: Reason[];
  query?: string;
}

export interface GraphNode {
  name: string;
  type: string;
  range: Range;
  matched?: boolean;
}
export interface GraphEdge {
  source: number;
  relation: string;
  target: number;
  matched?: boolean;
}
export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export type Direction = "incoming" | "outgoing";

export interface WorkspaceNode extends Partial<Record<Direction, WorkspaceNode[]>> {
  /** What it is to the node that lists it, such as `caller` or `sql`. */
  kind: string;
  title: string;
  detail: string;
  uri: string;
  library: string | null;
  range: Range;
  /** The name of a method or constructor. Other nodes have no neighbours. */
  selectionRange: Range | null;
}
export interface WorkspaceGraph {
  method: WorkspaceNode | null;
  complete: boolean;
}

export interface Status {
  state: "files" | "vectors" | "ready" | "error";
  done: number;
  total: number;
  message: string;
  libraries?: boolean;
}

export interface Settings {
  model: string;
  exclude: string[];
  useIgnoreFiles: boolean;
  workers: number;
  libraries: string[];
  jdk: string;
}
