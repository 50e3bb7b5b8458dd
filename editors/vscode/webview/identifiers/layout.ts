import { graphlib, layout } from "@dagrejs/dagre";
import type { GraphEdge } from "../../src/protocol";
import type { Excerpt } from "./excerpt";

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
  nodes: Map<number, Box>;
  edges: (GraphEdge & { points: Point[]; label: Box })[];
}

export interface Measures {
  node(index: number): Size;
  label(relation: string): Size;
}

// Trying a second direction doubles the time, and a larger graph needs scrolling either way.
const MAX_NODES_TO_TURN = 40;

/** Places a graph from left to right, or downwards if that fits the view better. */
export function layOut(graph: Excerpt, measures: Measures, view: Size): Layout {
  const across = place(graph, measures, "LR");
  if (graph.nodes.length > MAX_NODES_TO_TURN || fittingScale(across, view) === 1) return across;
  const down = place(graph, measures, "TB");
  return fittingScale(down, view) > fittingScale(across, view) ? down : across;
}

export function fittingScale(drawing: Size, view: Size): number {
  return Math.min(view.width / drawing.width, view.height / drawing.height, 1);
}

function place({ nodes, edges }: Excerpt, measures: Measures, rankdir: "LR" | "TB"): Layout {
  // Two nodes can be joined by several relations.
  const placed = new graphlib.Graph({ multigraph: true });
  placed.setGraph({ rankdir, nodesep: 8, edgesep: 6, ranksep: 26, marginx: 8, marginy: 8 });
  for (const node of nodes) placed.setNode(`${node}`, measures.node(node));
  for (const { source, target, relation } of edges) {
    placed.setEdge(`${source}`, `${target}`, { ...measures.label(relation), labelpos: "c" }, relation);
  }
  layout(placed);
  const { width, height } = placed.graph() as Size;
  return {
    width,
    height,
    nodes: new Map(nodes.map((node) => [node, placed.node(`${node}`) as Box])),
    edges: edges.map((edge) => {
      const label = placed.edge(`${edge.source}`, `${edge.target}`, edge.relation) as Box & {
        points: Point[];
      };
      return { ...edge, points: label.points, label };
    }),
  };
}
