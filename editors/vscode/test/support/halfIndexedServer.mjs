// A server that stays half-way through its vectors until it gets SIGUSR2.
import process from "node:process";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";

const connection = createMessageConnection(process.stdin, process.stdout);
const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
const uri = pathToFileURL(`${import.meta.dirname}/../fixture/src/test/java/shop/InvoiceTest.java`).href;
let complete = false;

const report = (state, done) =>
  connection.sendNotification("conceptSearch/status", { state, done, total: 10, message: "" });

connection.onRequest("initialize", () => ({ capabilities: {} }));
connection.onNotification("initialized", () => report("vectors", 4));
connection.onRequest("conceptSearch/search", () => {
  const name = complete ? "byVectors" : "byKeywords";
  const result = {
    uri,
    range,
    selectionRange: range,
    name,
    container: "",
    kind: "method",
    signature: "",
    summary: "",
  };
  return { results: [result], complete, filesIndexed: 1, filesTotal: 1 };
});
process.on("SIGUSR2", () => {
  complete = true;
  report("ready", 10);
});
connection.listen();
