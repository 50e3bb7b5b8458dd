/** The graph page: its legend and switches, and its messages to and from the extension. */
import type { GraphMessage, WebviewMessage } from "../src/graph/messages";
import type { Graph } from "../src/protocol";
import { draw } from "./drawing";
import { Viewport } from "./viewport";

const ZOOM_STEP = 1.25;

const vscode = acquireVsCodeApi<string[]>();
const hiddenRelations = new Set(vscode.getState());
const viewport = new Viewport(byId("canvas"));

byId("zoom-in").addEventListener("click", () => viewport.zoom(ZOOM_STEP));
byId("zoom-out").addEventListener("click", () => viewport.zoom(1 / ZOOM_STEP));
byId("zoom-fit").addEventListener("click", () => viewport.fit());
window.addEventListener("message", ({ data: { graph, why } }: MessageEvent<GraphMessage>) => {
  const types = new Set(graph.nodes.map((node) => node.type));
  if ([...graph.nodes, ...graph.edges].some((part) => part.matched)) types.add("matched");
  const relations = new Set(graph.edges.map((edge) => edge.relation));
  byId("legend").replaceChildren(...[...types].map(legendEntry));
  byId("relations").replaceChildren(...[...relations].map((relation) => relationSwitch(relation, graph)));
  byId("why").textContent = `Why it matched: ${why}`;
  byId("why").hidden = !why;
  redraw(graph);
});
send({ type: "ready" });

function redraw({ nodes, edges }: Graph): void {
  const drawn = edges.filter((edge) => !hiddenRelations.has(edge.relation));
  viewport.show(
    draw({ nodes, edges: drawn }, viewport.size, (node, byKey) => send({ type: "open", node, byKey })),
  );
}

function legendEntry(type: string): HTMLElement {
  const entry = document.createElement("span");
  entry.dataset.type = entry.textContent = type;
  return entry;
}

function relationSwitch(relation: string, graph: Graph): HTMLElement {
  const box = document.createElement("input");
  box.type = "checkbox";
  box.checked = !hiddenRelations.has(relation);
  box.addEventListener("change", () => {
    if (box.checked) hiddenRelations.delete(relation);
    else hiddenRelations.add(relation);
    vscode.setState([...hiddenRelations]);
    redraw(graph);
  });
  const label = document.createElement("label");
  label.append(box, relation);
  return label;
}

function send(message: WebviewMessage): void {
  vscode.postMessage(message);
}

function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}
