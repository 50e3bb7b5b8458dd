import assert from "node:assert/strict";
import { test } from "node:test";
import {
  folderFilter,
  withFiltersOf,
  hasFilter,
  hasWords,
  scopeIn,
  toggleFilter,
  withScope,
} from "../../src/search/filters";

test("a filter goes first, and a second toggle removes it", () => {
  assert.equal(toggleFilter("read a file", "tests:no"), "tests:no read a file");
  assert.equal(toggleFilter("read Tests:No a file", "tests:no"), "read a file");
});

test("typing can go on after a toggle", () => {
  assert.equal(toggleFilter("", "kind:type"), "kind:type ");
  assert.equal(toggleFilter("read ", "kind:type"), "kind:type read ");
  assert.equal(toggleFilter("kind:type ", "kind:type"), "");
});

test("a filter replaces others of its name, but not their negations", () => {
  assert.equal(toggleFilter("kind:type -kind:enum parser", "kind:method"), "kind:method -kind:enum parser");
});

test("a filter inside quotes is only text", () => {
  const query = '"no such  tests:no here"';
  assert.equal(hasFilter(query, "tests:no"), false);
  assert.equal(toggleFilter(query, "tests:no"), `tests:no ${query}`);
});

test("a folder with a space is one filter", () => {
  const filter = folderFilter("C:/my code/net");
  assert.equal(filter, 'path:"C:/my code/net/"');
  assert.equal(toggleFilter(toggleFilter("retry", filter), filter), "retry");
});

test("a scope takes the place of the last one, and can be taken away", () => {
  assert.equal(withScope("retry", "libraries"), "scope:libraries retry");
  assert.equal(withScope("retry Scope:Workspace", "all"), "scope:all retry");
  assert.equal(withScope("scope:all retry", undefined), "retry");
  assert.equal(withScope("retry", undefined), "retry");
  assert.deepEqual(["a SCOPE:all", '"a scope:all b"'].map(scopeIn), ["all", undefined]);
});

test("filters alone are not yet a query", () => {
  assert.equal(hasWords(' scope:all lang:kotlin kind:method -path:"a b" '), false);
  assert.equal(hasWords("kind:method retry"), true);
});

test("a relation is a query by itself", () => {
  const queries = ["callers:Shelf.take:9", "tests:no callees:take", "implementations:Shelf"];
  assert.deepEqual(queries.map(hasWords), [true, true, true]);
});

test("a button leaves the fields of a pasted log and the keys of YAML alone", () => {
  const log = "level:WARN path:/orders scope:all took 9 ms";
  assert.equal(toggleFilter(log, "path:/shop/"), `path:/shop/ ${log}`);
  assert.equal(toggleFilter(`tests:no path:/shop/ ${log}`, "path:/shop/"), `tests:no ${log}`);
  assert.equal(scopeIn(log), undefined);
  assert.equal(toggleFilter("kind: Service", "kind:type"), "kind:type kind: Service");
});

test("a recent query gets the filters in the box, in place of its own of those names", () => {
  assert.equal(withFiltersOf("", "kind:type  retry"), "kind:type  retry");
  assert.equal(
    withFiltersOf("kind:method path:a path:b ", "tests:no KIND:type retry"),
    "kind:method path:a path:b tests:no retry",
  );
});
