/** The server's own messages, as docs/lsp.md describes them. */

export interface Position {
  line: number;
  character: number;
}
export interface Range {
  start: Position;
  end: Position;
}

export interface Result {
  uri: string;
  range: Range;
  selectionRange: Range;
  name: string;
  container: string;
  kind: string;
  signature: string;
  summary: string;
}

export interface Answer {
  results: Result[];
  complete: boolean;
  filesIndexed: number;
  filesTotal: number;
}

export interface GraphNode {
  name: string;
  type: string;
  range: Range;
}
export interface GraphEdge {
  source: number;
  relation: string;
  target: number;
}
export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export interface Status {
  state: "files" | "vectors" | "ready" | "error";
  done: number;
  total: number;
  message: string;
}

export interface Settings {
  model: string;
  exclude: string[];
  useIgnoreFiles: boolean;
  workers: number;
}
