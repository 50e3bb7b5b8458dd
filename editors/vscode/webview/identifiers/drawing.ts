import type { GraphNode } from "../../src/protocol";
import { clipped } from "../../src/text";
import { svg } from "../dom";
import { arrowHead, type DrawnEdge } from "../edges";
import type { Box, Layout, Measures, Point, Size } from "./layout";

const NODE_FONT_PX = 12;
const LABEL_FONT_PX = 11;
const NODE_HEIGHT = 24;
const MAX_NAME = 40;

export interface Behaviour {
  /** The nodes that the user has looked for. */
  marked: number[];
  hiddenNeighbours(node: number): number;
  open(node: number, byKey: boolean): void;
  expand(node: number): void;
}

export interface Drawing {
  svg: SVGSVGElement;
  nodes: Map<number, SVGGElement>;
  edges: DrawnEdge[];
}

/** A node with neighbours that are not drawn is wider, by the button that brings them. */
export function measuresOf(nodes: GraphNode[], hiddenNeighbours: (node: number) => number): Measures {
  const style = getComputedStyle(document.body);
  const codeFont = `${NODE_FONT_PX}px ${style.getPropertyValue("--vscode-editor-font-family") || "monospace"}`;
  return {
    node: (node) => ({
      width:
        textWidth(shortened(nodes[node]?.name ?? ""), codeFont) + 14 + buttonWidth(hiddenNeighbours(node)),
      height: NODE_HEIGHT,
    }),
    label: (relation) => ({
      width: textWidth(relation, `${LABEL_FONT_PX}px ${style.fontFamily}`) + 6,
      height: 14,
    }),
  };
}

export function draw(all: GraphNode[], layout: Layout, behaviour: Behaviour): Drawing {
  const nodes = new Map(
    [...layout.nodes].map(([node, box]) => [node, drawNode(all[node] as GraphNode, node, box, behaviour)]),
  );
  // All lines first, so that none crosses a label.
  const edges = [drawLine, drawLabel].flatMap((drawPart) =>
    layout.edges.map((edge) => ({
      element: svg("g", { class: edge.matched ? "edge matched" : "edge" }, ...drawPart(edge)),
      ends: [nodes.get(edge.source), nodes.get(edge.target)] as [Element, Element],
    })),
  );
  const parts = [arrowHead(), ...edges.map((edge) => edge.element), ...nodes.values()];
  const drawing = svg("svg", { viewBox: `0 0 ${layout.width} ${layout.height}` }, ...parts);

  function highlight(node?: Element): void {
    drawing.classList.toggle("focused", node !== undefined);
    for (const { element, ends } of edges) element.classList.toggle("near", !!node && ends.includes(node));
  }

  for (const node of nodes.values()) {
    for (const type of ["mouseenter", "focusin"]) node.addEventListener(type, () => highlight(node));
    for (const type of ["mouseleave", "focusout"]) node.addEventListener(type, () => highlight());
  }
  return { svg: drawing, nodes, edges };
}

function drawNode(
  { name, type, matched }: GraphNode,
  index: number,
  box: Box,
  behaviour: Behaviour,
): SVGGElement {
  const hidden = behaviour.hiddenNeighbours(index);
  const extra = buttonWidth(hidden);
  const own = { ...box, x: box.x - extra / 2, width: box.width - extra };
  const node = button(
    { class: "node", "data-type": type, "data-key": index },
    `${type} ${name}${matched ? ", matched" : ""}`,
    (byKey) => behaviour.open(index, byKey),
    svg("rect", { ...corner(own), rx: type === "call" ? box.height / 2 : 3 }),
    svg("text", { x: own.x, y: own.y, "font-size": NODE_FONT_PX }, shortened(name)),
  );
  node.classList.toggle("matched", matched ?? false);
  node.classList.toggle("marked", behaviour.marked.includes(index));
  // Chromium would let Tab stop at any SVG element that listens for the focus.
  const group = svg("g", { tabindex: -1 }, node);
  if (hidden === 0) return group;
  const beside = { ...box, x: box.x + own.width / 2, width: extra - 2, height: NODE_HEIGHT - 6 };
  const more = button(
    { class: "more", "data-key": `${index}.more` },
    `Show more neighbours of ${name}`,
    () => behaviour.expand(index),
    svg("rect", { ...corner(beside), rx: 3 }),
    svg("text", { x: beside.x, y: beside.y, "font-size": LABEL_FONT_PX }, `+${hidden}`),
  );
  group.append(more);
  return group;
}

function button(
  attributes: Record<string, string | number>,
  title: string,
  press: (byKey: boolean) => void,
  ...children: Node[]
): SVGGElement {
  const own = { ...attributes, role: "button", tabindex: 0, "aria-label": title };
  const created = svg("g", own, svg("title", {}, title), ...children);
  created.addEventListener("click", () => press(false));
  created.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") press(true);
  });
  return created;
}

function buttonWidth(hiddenNeighbours: number): number {
  return hiddenNeighbours && 15 + 7 * `${hiddenNeighbours}`.length;
}

function shortened(name: string): string {
  return clipped(name, MAX_NAME);
}

function drawLine({ points }: Layout["edges"][number]): SVGElement[] {
  return [svg("path", { d: curve(points), "marker-end": "url(#arrow)" })];
}

function drawLabel({ relation, label }: Layout["edges"][number]): SVGElement[] {
  const text = svg("text", { x: label.x, y: label.y, "font-size": LABEL_FONT_PX }, relation);
  return [svg("rect", { ...corner(label) }), text];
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

function corner({ x, y, width, height }: Box): Point & Size {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function textWidth(text: string, font: string): number {
  ruler.font = font;
  return ruler.measureText(text).width;
}
