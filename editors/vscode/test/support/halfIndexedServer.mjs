// A server that stays half-way through its vectors until it gets SIGUSR2, and never finishes its libraries.
import process from "node:process";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";

const connection = createMessageConnection(process.stdin, process.stdout);
const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
const uri = pathToFileURL(`${import.meta.dirname}/../fixture/src/test/java/shop/InvoiceTest.java`).href;
const MARKUP = "$(zap) [a](command:b) <img>";
let complete = false;
let libraryFiles = 0;

const report = (state, done, libraries = false) =>
  connection.sendNotification("conceptSearch/status", { state, done, total: 10, message: "", libraries });

function result(name, library = null, why = "") {
  const place = {
    uri,
    range,
    selectionRange: range,
    matchRange: null,
    matchText: null,
    route: null,
    library,
  };
  return { ...place, name, container: "", kind: "method", signature: "", summary: "", reasons: [], why };
}

function searchLibraries() {
  libraryFiles = Math.min(libraryFiles + 1, 2);
  report("files", libraryFiles, true);
  const results = libraryFiles < 2 ? [] : [result("inLibrary", MARKUP, MARKUP)];
  return { results, complete: false, filesIndexed: libraryFiles, filesTotal: 10, note: MARKUP };
}

connection.onRequest("initialize", () => ({ capabilities: {} }));
connection.onNotification("initialized", () => report("vectors", 4));
connection.onRequest("conceptSearch/search", ({ query }) => {
  if (query.includes("scope:libraries")) return searchLibraries();
  const results = [result(complete ? "byVectors" : "byKeywords")];
  return { results, complete, filesIndexed: 1, filesTotal: 1, note: "" };
});
process.on("SIGUSR2", () => {
  complete = true;
  report("ready", 10);
});
connection.listen();
