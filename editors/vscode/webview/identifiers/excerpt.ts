/** Chooses as much of a graph as can be read in the pane. Node 0 is the method. */
import type { Graph, GraphEdge } from "../../src/protocol";

/** Nodes go by their indexes in the whole graph. */
export interface Excerpt {
  nodes: number[];
  edges: GraphEdge[];
}

// Each try is a layout. No pane holds a whole graph that is larger than this.
const MAX_NODES = 40;
const MAX_MISFITS = 6;

export function whole({ nodes, edges }: Graph): Excerpt {
  return { nodes: [...nodes.keys()], edges };
}

/** The whole graph if it fits. Otherwise the `first` nodes, their neighbours, and so on outwards. */
export function excerptOf(graph: Graph, first: number[], fits: (excerpt: Excerpt) => boolean): Excerpt {
  if (graph.nodes.length <= MAX_NODES && fits(whole(graph))) return whole(graph);
  let [chosen, misfits]: [number[], number] = [[], 0];
  for (const node of outwardsFrom(graph, first)) {
    const tried = between(graph, [...chosen, node]);
    // What joins it to the others did not fit, and alone it would say nothing.
    const isAlone = !tried.edges.some(({ source, target }) => source === node || target === node);
    if (misfits > 0 && isAlone && !first.includes(node)) continue;
    if (chosen.length === 0 || fits(tried)) chosen = [...chosen, node];
    else misfits++;
    if (misfits >= MAX_MISFITS || chosen.length >= MAX_NODES) break;
  }
  return between(graph, chosen);
}

/** Where to start: what matched, or else the method and its parameters. */
export function startingNodes({ nodes }: Graph): number[] {
  const matched = [...nodes.keys()].filter((node) => node > 0 && nodes[node]?.matched);
  const parameters = [...nodes.keys()].filter((node) => nodes[node]?.type === "parameter");
  return matched.length > 0 ? matched : [0, ...parameters];
}

/** For each node. The method is joined to nearly all, so it counts as nobody's neighbour. */
export function neighboursIn({ nodes, edges }: Graph): number[][] {
  const found = nodes.map(() => new Set<number>());
  for (const { source, target } of edges) {
    found[source]?.add(target);
    if (source !== 0) found[target]?.add(source);
  }
  return found.map((own) => [...own]);
}

function outwardsFrom(graph: Graph, first: number[]): Set<number> {
  const neighbours = neighboursIn(graph);
  // A neighbour that everything is joined to says least, and its edges take most room.
  const quietestFirst = (nodes: number[]) =>
    nodes.toSorted((a, b) => (neighbours[a]?.length ?? 0) - (neighbours[b]?.length ?? 0));
  const order = new Set(first);
  const spread = () => {
    // Taking turns, so that one busy node does not crowd out the neighbours of the others.
    for (let ring = [...order]; ring.length > 0 && order.size < 2 * MAX_NODES;) {
      const lists = ring.map((node) => (node === 0 ? [] : quietestFirst(neighbours[node] ?? [])));
      const turns = lists.flatMap((own) => [...own.filter((node) => !order.has(node)).entries()]);
      ring = [...new Set(turns.sort(([a], [b]) => a - b).map(([, node]) => node))];
      for (const node of ring) order.add(node);
    }
  };
  spread();
  for (const node of quietestFirst([...graph.nodes.keys()]).reverse()) {
    if (order.size >= 2 * MAX_NODES) break;
    order.add(node);
    spread();
  }
  return order;
}

/** An edge from the method is left out if it only says that an otherwise connected node is in the method. */
function between(graph: Graph, nodes: number[]): Excerpt {
  const chosen = new Set(nodes);
  const edges = graph.edges.filter(({ source, target }) => chosen.has(source) && chosen.has(target));
  const connected = new Set(edges.flatMap(({ source, target }) => (source === 0 ? [] : [source, target])));
  const saysMore = ({ source, relation, target }: GraphEdge) =>
    source !== 0 || !connected.has(target) || relation === "hasParameter" || relation === "hasType";
  return { nodes: nodes.toSorted((a, b) => a - b), edges: edges.filter(saysMore) };
}
