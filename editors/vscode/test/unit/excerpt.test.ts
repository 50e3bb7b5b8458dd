import assert from "node:assert/strict";
import { test } from "node:test";
import type { Graph } from "../../src/protocol";
import { excerptOf, startingNodes } from "../../webview/identifiers/excerpt";

const START = { line: 0, character: 0 };

/** A method that defines a chain of variables. */
function chain(length: number, matched: number): Graph {
  const indexes = [...Array(length).keys()];
  const range = { start: START, end: START };
  return {
    nodes: indexes.map((n) => ({
      name: `v${n}`,
      type: n ? "variable" : "method",
      range,
      matched: n === matched,
    })),
    edges: [
      ...indexes.slice(1).map((target) => ({ source: 0, relation: "defines", target })),
      ...indexes.slice(2).map((source) => ({ source, relation: "derivesFrom", target: source - 1 })),
    ],
  };
}

test("a graph that fits is shown whole", () => {
  const graph = chain(5, 3);
  assert.deepEqual(excerptOf(graph, [3], () => true).edges, graph.edges);
});

test("a large graph shows what matched and its neighbours, with only the edges between them", () => {
  const graph = chain(10_000, 700);
  const { nodes, edges } = excerptOf(graph, startingNodes(graph), (tried) => tried.nodes.length <= 5);
  assert.deepEqual(nodes, [698, 699, 700, 701, 702]);
  assert.deepEqual(
    edges.map((edge) => edge.source),
    [699, 700, 701, 702],
  );
});

test("a pane that is too small for anything still shows one node", () => {
  assert.deepEqual(
    excerptOf(chain(5, 3), [3], () => false),
    { nodes: [3], edges: [] },
  );
});
