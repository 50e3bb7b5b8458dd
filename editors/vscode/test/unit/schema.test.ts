import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../../package.json";
import { faultsIn } from "../../src/schema";

const faults = (settings: Record<string, unknown>) => faultsIn((name) => settings[name]);

for (const [name, schema] of Object.entries(manifest.contributes.configuration.properties)) {
  test(`${name} takes its default or null, and no value of another type`, () => {
    for (const value of [schema.default, null, undefined]) assert.equal(faults({ [name]: value }), "");
    const others = ["text", 7, true, ["text"]].filter((value) => typeof value !== typeof schema.default);
    for (const value of [...others, {}, [1], [null], 1.5, -1])
      assert.match(faults({ [name]: value }), new RegExp(`^the setting ${name} must be`));
  });
}

test("every bad setting is named, with what it takes", () => {
  assert.equal(
    faults({ "conceptSearch.maxResults": 1001, "conceptSearch.useIgnoreFiles": "no" }),
    'the setting conceptSearch.useIgnoreFiles must be true or false, not "no"; ' +
      "the setting conceptSearch.maxResults must be a whole number from 1 to 1000, not 1001",
  );
});
