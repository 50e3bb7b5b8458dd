import assert from "node:assert/strict";
import { test } from "node:test";
import { describeHealth } from "../../src/health";
import { clipped, plain } from "../../src/text";

test("icon and link syntax is broken without changing what is seen", () => {
  const text = "$(zap) $$(x) [run](command:a) int[] f(int a)";
  assert.doesNotMatch(plain(text), /\$\(|\]\(/);
  assert.equal(plain(text).replaceAll("\u200b", ""), text);
});

test("clipped text ends in an ellipsis, and never in half an emoji", () => {
  assert.deepEqual(
    ["abcd", "abcde", "ab🙂c", "a🙂bc"].map((text) => clipped(text, 4)),
    ["abcd", "abc…", "ab…", "a🙂…"],
  );
});

test("progress shows 100% only at the end, and survives an empty workspace", () => {
  assert.equal(
    describeHealth({ state: "vectors", done: 999, total: 1000, message: "" }).brief,
    "indexing 99%",
  );
  assert.equal(describeHealth({ state: "files", done: 0, total: 0, message: "" }).brief, "reading 0%");
  assert.equal(describeHealth({ state: "ready", done: 0, total: 0, message: "" }).brief, "no Java or Kotlin");
});

test("indexing libraries is told from indexing the workspace", () => {
  const step = { done: 1, total: 4, message: "", libraries: true };
  assert.equal(describeHealth({ state: "files", ...step }).brief, "reading libraries 25%");
  assert.equal(describeHealth({ state: "vectors", ...step }).brief, "indexing libraries 25%");
});
