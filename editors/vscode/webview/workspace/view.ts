import type { Graph, WorkspaceGraph, WorkspaceNode } from "../../src/protocol";
import { byId, html, keepingFocus, send, svg } from "../dom";
import { arrowHead, type DrawnEdge, hideLooseEdges } from "../edges";
import { isMatched, type Line, linesOf } from "./lines";

// A line with its gap, and the margins of the whole, as graph.css has them.
const LINE_PX = 28;
const MARGINS_PX = 36;
const INDENT_PX = 24;
const TRUNK_PX = 10;

const LABELS: Record<string, string> = { overridden: "overrides", sql: "SQL" };
const PLURALS: Record<string, string> = { overridden: "overridden methods", sql: "statements" };

/** The method, with what leads to it above and what it reaches below. */
export class WorkspaceView {
  private readonly open = new Map<string, boolean>();
  private graph: WorkspaceGraph = { method: null, complete: true };
  private sought = "";
  private matched = new Set<string>();
  /** The key of the line that was opened last, until its neighbours are in view. */
  private opened?: string;

  constructor(private readonly canvas: HTMLElement) {}

  reset({ nodes }: Graph): void {
    this.matched = new Set(
      nodes.flatMap((node) => (node.matched && node.type === "call" ? [node.name] : [])),
    );
    this.open.clear();
    this.opened = "method";
  }

  draw(graph = this.graph, sought = this.sought): void {
    [this.graph, this.sought] = [graph, sought];
    const room = Math.floor((this.canvas.offsetHeight - MARGINS_PX) / LINE_PX);
    const lines = graph.method
      ? linesOf(graph.method, { open: this.open, sought, matched: this.matched }, room)
      : [];
    const boxes = new Map(lines.map((line) => [line, this.drawLine(line)]));
    const flow = html("div", { id: "flow" }, ...boxes.values());
    keepingFocus(() => this.canvas.replaceChildren(flow));
    const edges = lines.flatMap((line) => ("node" in line ? drawEdge(line, boxes) : []));
    flow.prepend(svg("svg", {}, arrowHead(), ...edges.map((edge) => edge.element)));
    hideLooseEdges(this.canvas, edges);
    this.revealOpened(boxes);
    byId("status").textContent = this.status(lines);
  }

  private status(lines: Line[]): string {
    if (!this.graph.complete) return "Files are still being read, so some nodes may be missing.";
    if (!this.graph.method) return "This file is not among those that are searched.";
    if (this.sought && lines.length === 1) return "No node that is loaded has this text.";
    return "Click a node to go to its code, or its + to follow it.";
  }

  private drawLine(line: Line): HTMLElement {
    let box: HTMLElement;
    if ("node" in line) {
      box = this.drawNode(line, line.node, line.isOpen);
    } else if ("more" in line) {
      const text = `${line.more} more ${PLURALS[line.kind] ?? `${line.kind}s`}`;
      box = button({ class: "more" }, () => this.toggle(line, true), text);
    } else {
      box = html("div", { class: "note" }, line.note);
    }
    box.style.marginLeft = `${INDENT_PX * (line.path.steps.length + ("node" in line ? 0 : 1))}px`;
    return box;
  }

  private drawNode(line: Line, node: WorkspaceNode, isOpen: boolean): HTMLElement {
    const { key, path } = line;
    const { kind, title, detail } = node;
    const label = LABELS[kind] ?? kind;
    // A method's class gives way before its name does.
    const cut = node.selectionRange ? title.lastIndexOf(".") + 1 : 0;
    const main = button(
      {
        class: "main",
        "data-key": key,
        "aria-label": `${label} ${title}`,
        title: `${title}\n${detail}`.trim(),
      },
      (event) => send({ type: "open", path, byKey: event.detail === 0 }),
      html(
        "span",
        { class: "name" },
        html("span", {}, title.slice(0, cut)),
        html("span", {}, title.slice(cut)),
      ),
      html("span", { class: "detail" }, detail),
    );
    const box = html(
      "div",
      { class: "node", "data-kind": kind },
      html("span", { class: "kind" }, label),
      main,
    );
    box.classList.toggle("matched", line.path.steps.length === 1 && isMatched(node, this.matched));
    if (!node.selectionRange || !line.parent) return box;
    const toggle = button(
      { "data-key": `${key}.toggle`, "aria-label": `Expand ${title}`, "aria-expanded": `${isOpen}` },
      () => {
        if (!node[path.direction]) send({ type: "expand", path });
        this.toggle(line, !isOpen);
      },
      isOpen ? "−" : "+",
    );
    const hint = `Centre the graph on ${title}`;
    const centre = button(
      { class: "centre", "aria-label": hint, title: hint },
      () => send({ type: "centre", path }),
      "◎",
    );
    box.prepend(toggle);
    box.append(centre);
    return box;
  }

  private toggle({ key }: Line, isOpen: boolean): void {
    this.open.set(key, isOpen);
    this.opened = key;
    this.draw();
  }

  private revealOpened(boxes: Map<Line, HTMLElement>): void {
    const lines = [...boxes.keys()];
    const opened = lines.find((line) => line.key === this.opened);
    if (!opened || !("node" in opened)) return;
    const below = lines.filter((line) => line.key.startsWith(`${opened.key}.`));
    for (const line of [below[0], below.at(-1), opened]) this.scrollTo(line && boxes.get(line));
    if (opened.node[opened.path.direction]) this.opened = undefined;
  }

  /** `scrollIntoView` would also scroll the frames around the page. */
  private scrollTo(box: HTMLElement | undefined): void {
    if (!box) return;
    const lowest = box.offsetTop + LINE_PX - this.canvas.clientHeight;
    this.canvas.scrollTop = Math.min(Math.max(this.canvas.scrollTop, lowest), box.offsetTop);
  }
}

/** An elbow between a node's left side and the trunk of the node that lists it. */
function drawEdge(line: Line, boxes: Map<Line, HTMLElement>): DrawnEdge[] {
  const [box, parent] = [boxes.get(line), line.parent && boxes.get(line.parent)];
  if (!box || !parent) return [];
  const [trunk, middle] = [parent.offsetLeft + TRUNK_PX, box.offsetTop + box.offsetHeight / 2];
  const d =
    line.path.direction === "incoming"
      ? `M${box.offsetLeft},${middle} H${trunk} V${parent.offsetTop}`
      : `M${trunk},${parent.offsetTop + parent.offsetHeight} V${middle} H${box.offsetLeft}`;
  const element = svg("g", { class: "edge" }, svg("path", { d, "marker-end": "url(#arrow)" }));
  return [{ element, ends: [box, parent] }];
}

function button(
  attributes: Record<string, string>,
  press: (event: MouseEvent) => void,
  ...children: (Node | string)[]
): HTMLElement {
  const created = html("button", attributes, ...children);
  created.addEventListener("click", press);
  return created;
}
