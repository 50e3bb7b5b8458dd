/** What the edges of both views have in common. */
import { svg } from "./dom";

export interface DrawnEdge {
  element: Element;
  ends: [Element, Element];
}

// Of a node's area.
const IN_VIEW = 0.6;

let watcher: IntersectionObserver | undefined;

/** A line that leaves the screen says nothing, so an edge is hidden while one of its ends is out of view. */
export function hideLooseEdges(canvas: HTMLElement, edges: DrawnEdge[]): void {
  const inView = new Set<Element>();
  const update = () => {
    for (const { element, ends } of edges)
      element.classList.toggle("loose", !ends.every((end) => inView.has(end)));
  };
  watcher?.disconnect();
  watcher = new IntersectionObserver(
    (changes) => {
      for (const { target, intersectionRatio } of changes) {
        if (intersectionRatio >= IN_VIEW) inView.add(target);
        else inView.delete(target);
      }
      update();
    },
    { root: canvas, threshold: IN_VIEW },
  );
  update();
  for (const end of edges.flatMap((edge) => edge.ends)) watcher.observe(end);
}

export function arrowHead(): SVGMarkerElement {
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
  return svg("marker", attributes, svg("path", { d: "M0,0 L8,4 L0,8 z" }));
}
