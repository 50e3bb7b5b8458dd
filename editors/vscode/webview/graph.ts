/** The graph page: the switch between its two views, and what they share. */
import type { GraphMessage } from "../src/graph/messages";
import { byId, send } from "./dom";
import { IdentifierView } from "./identifiers/view";
import { WorkspaceView } from "./workspace/view";

const canvas = byId("canvas");
const find = byId("find") as HTMLInputElement;
const views = { workspace: new WorkspaceView(canvas), identifiers: new IdentifierView(canvas) };
type ViewName = keyof typeof views;

let chosen: ViewName | undefined;
let shown: GraphMessage | undefined;

for (const name of ["workspace", "identifiers"] as const) {
  byId(`view-${name}`).addEventListener("click", () => {
    chosen = name;
    find.value = "";
    draw();
  });
}
find.addEventListener("input", draw);
window.addEventListener("resize", draw);
window.addEventListener("message", ({ data }: MessageEvent<GraphMessage>) => {
  if (data.id !== shown?.id) {
    find.value = "";
    views.workspace.reset(data.identifiers);
    views.identifiers.reset(data.identifiers);
  }
  shown = data;
  byId("why").textContent = `Why it matched: ${data.why}`;
  byId("why").hidden = !data.why;
  draw();
});
send({ type: "ready" });

function draw(): void {
  if (!shown) return;
  const { method, complete } = shown.workspace;
  // A file outside the workspace has only its identifiers.
  const view = chosen ?? (method || !complete ? "workspace" : "identifiers");
  document.body.dataset.view = view;
  for (const name of Object.keys(views)) byId(`view-${name}`).ariaPressed = String(name === view);
  const sought = find.value.trim().toLowerCase();
  if (view === "workspace") views.workspace.draw(shown.workspace, sought);
  else views.identifiers.draw(sought);
}
