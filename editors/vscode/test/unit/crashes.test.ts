import assert from "node:assert/strict";
import { test } from "node:test";
import { Crashes } from "../../src/server/crashes";

function restartsAt(minutes: number[]): boolean[] {
  const crashes = new Crashes();
  return minutes.map((minute) => crashes.allowRestart(minute * 60_000));
}

test("the fourth crash in three minutes is a loop", () => {
  assert.deepEqual(restartsAt([0, 1, 2, 2.5]), [true, true, true, false]);
});

test("crashes far apart are each restarted", () => {
  assert.deepEqual(restartsAt([0, 5, 10, 15, 20]), [true, true, true, true, true]);
});
