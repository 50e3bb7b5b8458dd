import assert from "node:assert/strict";
import { test } from "node:test";
import { LongText } from "../../src/search/longText";

test("a few words stand in for long text, whatever is typed around them", () => {
  const long = new LongText();
  const text = "at A$$B.c$&".repeat(1000);
  assert.equal(long.shorten(text), "[11,000 characters]");
  assert.equal(long.expand("tests:no [11,000 characters] refund"), `tests:no ${text} refund`);
  assert.equal(long.expand("refund"), "refund");
});

test("text that fits is shown as it is", () => {
  assert.equal(new LongText().shorten("refund"), "refund");
});
