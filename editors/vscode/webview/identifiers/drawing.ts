import type { Graph, GraphNode } from "../src/protocol";
import { type Box, type Layout, layOut, type Measures, type Point, type Size } from "./layout";

const NODE_FONT_PX = 13;
const LABEL_FONT_PX = 11;

/** Draws a graph as SVG. Names only ever become text nodes. */
export function draw(graph: Graph, view: Size, open: (node: number, byKey: boolean) => void): SVGSVGElement {
  const style = getComputedStyle(document.body);
  const codeFont = `${NODE_FONT_PX}px ${style.getPropertyValue("--vscode-editor-font-family") || "monospace"}`;
  const measures: Measures = {
    node: (name) => ({ width: textWidth(name, codeFont) + 20, height: 26 }),
    label: (relation) => ({
      width: textWidth(relation, `${LABEL_FONT_PX}px ${style.fontFamily}`) + 6,
      height: 14,
    }),
  };
  const layout = layOut(graph, measures, view);
  const edges = layout.edges.map((edge) => ({ ...edge, element: drawEdge(edge) }));
  const svg = element("svg", { viewBox: `0 0 ${layout.width} ${layout.height}` }, arrowHead());
  svg.append(...edges.map((edge) => edge.element));

  function highlight(node?: number): void {
    svg.classList.toggle("focused", node !== undefined);
    for (const edge of edges)
      edge.element.classList.toggle("near", edge.source === node || edge.target === node);
  }

  layout.nodes.forEach((box, index) => {
    const node = drawNode(graph.nodes[index] as GraphNode, box);
    node.addEventListener("click", () => open(index, false));
    node.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") open(index, true);
    });
    for (const type of ["mouseenter", "focus"]) node.addEventListener(type, () => highlight(index));
    for (const type of ["mouseleave", "blur"]) node.addEventListener(type, () => highlight());
    svg.append(node);
  });
  return svg;
}

function drawNode({ name, type, matched }: GraphNode, box: Box): SVGGElement {
  const title = `${type} ${name}${matched ? ", matched" : ""}`;
  return element(
    "g",
    {
      class: matched ? "node matched" : "node",
      "data-type": type,
      role: "button",
      tabindex: 0,
      "aria-label": title,
    },
    element("title", {}, title),
    element("rect", { ...corner(box), rx: type === "call" ? box.height / 2 : 3 }),
    element("text", { x: box.x, y: box.y, "font-size": NODE_FONT_PX }, name),
  );
}

function drawEdge({ relation, points, label, matched }: Layout["edges"][number]): SVGGElement {
  return element(
    "g",
    { class: matched ? "edge matched" : "edge" },
    element("path", { d: curve(points), "marker-end": "url(#arrow)" }),
    element("rect", { ...corner(label) }),
    element("text", { x: label.x, y: label.y, "font-size": LABEL_FONT_PX }, relation),
  );
}

/** Straight near the ends, rounded at each bend. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (!next) return `L${x},${y}`;
    const middle = `${(x + next.x) / 2},${(y + next.y) / 2}`;
    return index === 0 ? `M${x},${y} L${middle}` : `Q${x},${y} ${middle}`;
  });
  return steps.join(" ");
}

function arrowHead(): SVGMarkerElement {
  const attributes = {
    id: "arrow",
    viewBox: "0 0 8 8",
    refX: 8,
    refY: 4,
    markerWidth: 7,
    markerHeight: 7,
    orient: "auto",
    markerUnits: "userSpaceOnUse",
  };
  return element("marker", attributes, element("path", { d: "M0,0 L8,4 L0,8 z" }));
}

function corner({ x, y, width, height }: Box): Point & Size {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function textWidth(text: string, font: string): number {
  ruler.font = font;
  return ruler.measureText(text).width;
}

function element<Name extends keyof SVGElementTagNameMap>(
  name: Name,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElementTagNameMap[Name] {
  const created = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) created.setAttribute(key, String(value));
  created.append(...children);
  return created;
}
