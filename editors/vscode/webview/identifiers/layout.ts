import { graphlib, layout } from "@dagrejs/dagre";
import type { Graph, GraphEdge } from "../src/protocol";

export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
/** `x` and `y` are the centre. */
export type Box = Point & Size;

export interface Layout extends Size {
  nodes: Box[];
  edges: (GraphEdge & { points: Point[]; label: Box })[];
}

export interface Measures {
  node(name: string): Size;
  label(relation: string): Size;
}

// Trying a second direction doubles the time, and a larger graph needs scrolling either way.
const MAX_NODES_TO_TURN = 25;

/** Places a graph from left to right, or downwards if that fits the view better. */
export function layOut(graph: Graph, measures: Measures, view: Size): Layout {
  const across = place(graph, measures, "LR");
  if (graph.nodes.length > MAX_NODES_TO_TURN) return across;
  const down = place(graph, measures, "TB");
  return fittingScale(down, view) > fittingScale(across, view) ? down : across;
}

export function fittingScale(drawing: Size, view: Size): number {
  return Math.min(view.width / drawing.width, view.height / drawing.height, 1);
}

function place({ nodes, edges }: Graph, measures: Measures, rankdir: "LR" | "TB"): Layout {
  // Two nodes can be joined by several relations.
  const placed = new graphlib.Graph({ multigraph: true });
  placed.setGraph({ rankdir, nodesep: 12, edgesep: 8, ranksep: 36, marginx: 16, marginy: 16 });
  nodes.forEach((node, index) => placed.setNode(`${index}`, measures.node(node.name)));
  for (const { source, target, relation } of edges) {
    placed.setEdge(`${source}`, `${target}`, { ...measures.label(relation), labelpos: "c" }, relation);
  }
  layout(placed);
  const { width, height } = placed.graph() as Size;
  return {
    width,
    height,
    nodes: nodes.map((_, index) => placed.node(`${index}`) as Box),
    edges: edges.map((edge) => {
      const label = placed.edge(`${edge.source}`, `${edge.target}`, edge.relation) as Box & {
        points: Point[];
      };
      return { ...edge, points: label.points, label };
    }),
  };
}
