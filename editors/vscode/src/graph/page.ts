import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** The page holds no data: the graph arrives as a message and is drawn with text nodes. */
export function graphPage(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset("graph.css")}">
    <title>Concept graph</title>
  </head>
  <body>
    <header>
      <div>
        <div id="views" role="group" aria-label="View">
          <button id="view-workspace">Workspace</button>
          <button id="view-identifiers">Identifiers</button>
        </div>
        <input id="find" type="search" placeholder="Find a node" aria-label="Find a node">
      </div>
      <p id="why" hidden></p>
      <div class="for-identifiers">
        <div id="legend"></div>
        <details><summary>Relations</summary><div id="relations" role="group"></div></details>
      </div>
    </header>
    <main id="canvas"></main>
    <footer>
      <span id="status" role="status"></span>
      <div class="for-identifiers">
        <button id="show-all">Show all</button>
        <button id="zoom-out" aria-label="Zoom out">−</button>
        <button id="zoom-fit">Fit</button>
        <button id="zoom-in" aria-label="Zoom in">+</button>
      </div>
    </footer>
    <script nonce="${nonce}" src="${asset("graph.js")}"></script>
  </body>
</html>`;
}
