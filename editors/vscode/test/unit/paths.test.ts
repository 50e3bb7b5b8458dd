import assert from "node:assert/strict";
import { test } from "node:test";
import { shortArtifact, shortPath } from "../../src/search/paths";

test("a short path still tells modules, and tests from other code", () => {
  assert.equal(shortPath("src/main/java/org/shop/net/A.java"), "…/net/A.java");
  assert.equal(shortPath("src/test/java/org/shop/net/A.java"), "test/…/net/A.java");
  assert.equal(shortPath("ui/src/jvmMain/kotlin/org/net/A.kt"), "ui/jvmMain/…/net/A.kt");
  assert.equal(shortPath("apps/core/src/main/java/org/net/A.java"), "apps/core/…/net/A.java");
});

test("in other layouts, only a deep path is cut", () => {
  assert.equal(shortPath("A.java"), "A.java");
  assert.equal(shortPath("mysrc/main/java/A.java"), "mysrc/main/java/A.java");
  assert.equal(shortPath("test/org/shop/net/A.java"), "test/…/net/A.java");
});

test("an artifact loses only its group", () => {
  assert.deepEqual(["org.acme:text:1.0", "text:1.0", "JDK 21"].map(shortArtifact), [
    "text:1.0",
    "text:1.0",
    "JDK 21",
  ]);
});
