/** Builds the page's elements. Names only ever become text nodes. */
import type { WebviewMessage } from "../src/graph/messages";

type Attributes = Record<string, string | number>;
type Children = (Node | string)[];

const vscode = acquireVsCodeApi();

export function send(message: WebviewMessage): void {
  vscode.postMessage(message);
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

export function html<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  attributes: Attributes,
  ...children: Children
): HTMLElementTagNameMap[Name] {
  return filled(document.createElement(name), attributes, children);
}

export function svg<Name extends keyof SVGElementTagNameMap>(
  name: Name,
  attributes: Attributes,
  ...children: Children
): SVGElementTagNameMap[Name] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

/** Draws anew, and gives the focus back to the element with the same `data-key`. */
export function keepingFocus(draw: () => void): void {
  const key = document.activeElement?.getAttribute("data-key");
  draw();
  if (key && document.hasFocus())
    document.querySelector<HTMLElement>(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

function filled<Created extends Element>(
  created: Created,
  attributes: Attributes,
  children: Children,
): Created {
  for (const [key, value] of Object.entries(attributes)) created.setAttribute(key, String(value));
  created.append(...children);
  return created;
}
