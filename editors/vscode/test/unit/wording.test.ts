import assert from "node:assert/strict";
import { test } from "node:test";
import type { Result } from "../../src/protocol";
import { besideTheName, briefWhy, narrowed } from "../../src/search/wording";

const START = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

function result(name: string, signature: string, facts: Partial<Result> = {}): Result {
  const place = {
    uri: "file:///A.java",
    range: START,
    selectionRange: START,
    matchRange: null,
    matchText: null,
  };
  const rest = { route: null, summary: "", library: null, internal: false, reasons: [], why: "" };
  return { ...place, ...rest, container: "A", kind: "method", name, signature, ...facts };
}

test("the signature does not repeat the name", () => {
  const cases = [
    ["load", "static String load(Path file)", "(Path file)"],
    ["Page", "@Page(1) Page Page(int n)", "(int n)"],
    ["$", "String $(String selector)", "(String selector)"],
    ["pays back", "fun `pays back`(id: Int): Unit", "(id: Int): Unit"],
    ["Cart", "class Cart extends CartBase", "extends CartBase"],
    ["Cart", "class Cart", ""],
  ] as const;
  for (const [name, signature, shown] of cases)
    assert.equal(besideTheName(result(name, signature), [], ""), shown);
});

test("results of one name begin with what tells them apart", () => {
  const byId = result("take", "take(long id)", { summary: "Takes it" });
  assert.equal(besideTheName(byId, [byId], "a/A.java:1"), "Takes it");
  assert.equal(besideTheName(byId, [byId, result("take", "take()")], "a/A.java:1"), "(long id) · Takes it");
  assert.equal(
    besideTheName(byId, [byId, { ...byId, uri: "file:///b/A.java" }], "a/A.java:1"),
    "a/A.java:1 · Takes it",
  );
});

test("vague reasons give way to others", () => {
  const [quoting, vague] = [
    { kind: "string", text: "a · b" },
    { kind: "file", text: "" },
  ];
  assert.equal(
    briefWhy(result("a", "", { reasons: [vague, quoting], why: "string: a · b · vague" })),
    "string: a · b",
  );
  assert.equal(briefWhy(result("a", "", { reasons: [vague], why: "vague" })), "vague");
});

test("a list is narrowed to the results with every word", () => {
  const results = [result("load", "load(Path file)"), result("save", "save(Path file)")];
  const names = (text: string) => narrowed(results, text).map((each) => each.name);
  assert.deepEqual(["", "path", "PATH a.lo", "url"].map(names), [
    ["load", "save"],
    ["load", "save"],
    ["load"],
    [],
  ]);
});
