import assert from "node:assert/strict";
import { test } from "node:test";
import type { GraphEdge } from "../../src/protocol";
import { type Box, layOut } from "../../webview/identifiers/layout";

function place(names: string[], edges: GraphEdge[], view = { width: 1000, height: 1000 }) {
  const size = (text = "") => ({ width: 8 * text.length, height: 20 });
  const measures = { node: (index: number) => size(names[index]), label: size };
  const layout = layOut({ nodes: [...names.keys()], edges }, measures, view);
  return { ...layout, nodes: [...layout.nodes.values()] };
}

function overlap(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
}

test("nothing overlaps, even with parallel edges, cycles and loops", () => {
  const layout = place(
    ["constructor", "__proto__", "constructor"],
    [
      { source: 0, relation: "dependsOn", target: 1 },
      { source: 0, relation: "hasType", target: 1 },
      { source: 1, relation: "calls", target: 2 },
      { source: 2, relation: "takesArgument", target: 1 },
      { source: 2, relation: "invokedOn", target: 2 },
    ],
  );
  const boxes = [...layout.nodes, ...layout.edges.map((edge) => edge.label)];
  assert.equal(boxes.length, 8);
  for (const box of boxes) {
    assert.ok(box.x > 0 && box.x < layout.width && box.y > 0 && box.y < layout.height);
    assert.deepEqual(
      boxes.filter((other) => other !== box && overlap(box, other)),
      [],
    );
  }
});

test("a method with no relations is one box", () => {
  const { nodes, width } = place(["run"], []);
  assert.deepEqual(
    nodes.map((node) => node.x),
    [width / 2],
  );
});

test("a chain runs across a wide view, and down a narrow one", () => {
  const edges = [0, 1].map((source) => ({ source, relation: "takesArgument", target: source + 1 }));
  const columns = (width: number) =>
    new Set(place(["a", "b", "c"], edges, { width, height: 600 }).nodes.map((node) => node.x)).size;
  assert.deepEqual([columns(1000), columns(200)], [3, 1]);
});
