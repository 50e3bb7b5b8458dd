import type { Graph } from "../../src/protocol";
import { byId, html, keepingFocus, send } from "../dom";
import { hideLooseEdges } from "../edges";
import { draw, measuresOf } from "./drawing";
import { type Excerpt, excerptOf, neighboursIn, startingNodes, whole } from "./excerpt";
import { fittingScale, layOut } from "./layout";
import { Viewport } from "./viewport";

const ZOOM_STEP = 1.25;
// Laying out more would freeze the page.
const MAX_TO_SHOW_ALL = 300;

/** A method's identifiers and their relations: as many as can be read, and the others on demand. */
export class IdentifierView {
  private readonly viewport: Viewport;
  private readonly hiddenRelations = new Set<string>();
  private graph: Graph = { nodes: [], edges: [] };
  private sought = "";
  private showsAll = false;
  /** The node whose neighbours were asked for, and then those of them whose turn it is. */
  private asked: number[] = [];
  /** Those of its neighbours that have had their turn. */
  private seen = new Set<number>();

  constructor(private readonly canvas: HTMLElement) {
    this.viewport = new Viewport(canvas);
    byId("zoom-in").addEventListener("click", () => this.viewport.zoom(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.viewport.zoom(1 / ZOOM_STEP));
    byId("zoom-fit").addEventListener("click", () => this.showAll(false));
    byId("show-all").addEventListener("click", () => this.showAll(true));
    byId("relations").parentElement?.addEventListener("toggle", () => this.draw());
  }

  reset(graph: Graph): void {
    [this.graph, this.showsAll, this.asked] = [graph, false, []];
    const types = new Set(graph.nodes.map((node) => node.type));
    if ([...graph.nodes, ...graph.edges].some((part) => part.matched)) types.add("matched");
    const relations = new Set(graph.edges.map((edge) => edge.relation));
    byId("legend").replaceChildren(...[...types].map((type) => html("span", { "data-type": type }, type)));
    byId("relations").replaceChildren(...[...relations].map((relation) => this.relationSwitch(relation)));
  }

  draw(sought = this.sought): void {
    if (sought !== this.sought) [this.sought, this.asked] = [sought, []];
    const { nodes } = this.graph;
    const graph = {
      nodes,
      edges: this.graph.edges.filter((edge) => !this.hiddenRelations.has(edge.relation)),
    };
    const found = this.found();
    const first = [this.asked, found, startingNodes(graph)].find((own) => own.length > 0) ?? [];
    const neighbours = neighboursIn(graph);
    const { size } = this.viewport;
    const unseen = (excerpt: Excerpt) => (node: number) =>
      (neighbours[node] ?? []).filter((other) => !excerpt.nodes.includes(other));
    const layoutOf = (excerpt: Excerpt) =>
      layOut(
        excerpt,
        measuresOf(nodes, (node) => unseen(excerpt)(node).length),
        size,
      );
    const excerpt = this.showsAll
      ? whole(graph)
      : excerptOf(graph, first, (tried) => fittingScale(layoutOf(tried), size) === 1);
    const drawing = draw(nodes, layoutOf(excerpt), {
      marked: this.asked.length > 0 ? this.asked.slice(0, 1) : found,
      hiddenNeighbours: (node) => unseen(excerpt)(node).length,
      open: (node, byKey) => send({ type: "openIdentifier", node, byKey }),
      expand: (node) => this.expand(node, unseen(excerpt)(node), excerpt.nodes),
    });
    keepingFocus(() => this.viewport.show(drawing.svg, drawing.nodes.get(first[0] ?? 0)));
    hideLooseEdges(this.canvas, drawing.edges);
    const count = `${excerpt.nodes.length} of ${nodes.length} nodes`;
    byId("status").textContent = sought && found.length === 0 ? "No node has this text." : count;
    const isWhole = excerpt.nodes.length === nodes.length && excerpt.edges.length === graph.edges.length;
    byId("show-all").hidden = isWhole || nodes.length > MAX_TO_SHOW_ALL;
  }

  /** A whole name comes before longer ones that hold it. */
  private found(): number[] {
    const names = this.graph.nodes.map((node) => node.name.toLowerCase());
    const found = [...names.entries()].filter(([, name]) => this.sought && name.includes(this.sought));
    return found.sort(([, a], [, b]) => a.length - b.length).map(([node]) => node);
  }

  /** A busy node's neighbours do not all fit, so each press brings the next ones. */
  private expand(node: number, hidden: number[], shown: number[]): void {
    this.seen = new Set([...(this.asked[0] === node ? this.seen : []), ...shown]);
    if (hidden.every((other) => this.seen.has(other))) this.seen = new Set(shown);
    this.asked = [node, ...hidden.filter((other) => !this.seen.has(other))];
    this.draw();
  }

  private showAll(showsAll: boolean): void {
    this.showsAll = showsAll;
    this.draw();
  }

  private relationSwitch(relation: string): HTMLElement {
    const box = html("input", { type: "checkbox" });
    box.checked = !this.hiddenRelations.has(relation);
    box.addEventListener("change", () => {
      if (box.checked) this.hiddenRelations.delete(relation);
      else this.hiddenRelations.add(relation);
      this.draw();
    });
    return html("label", {}, box, relation);
  }
}
