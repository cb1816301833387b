import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { createLiveArguments, createPartialJson } from "../../bindings/partial/index.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const FRAGMENTS = 500_000;
const CHARACTERS = FRAGMENTS * 4;

function usedBytes() {
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

function liveCall() {
  const live = createLiveArguments();
  return {
    push: (delta) => live.push({ type: "tool-call-delta", internalCallId: "i", content: { type: "delta", delta } }),
  };
}

test.each([
  ["a nested string", createPartialJson, '{"a":[{"b":"', ""],
  ["a key", createPartialJson, '{"', ""],
  ["many finished strings", createPartialJson, '["', '","'],
  ["a live call's string", liveCall, '{"a":"', ""],
])("%s takes under 5 bytes a character", (_, create, opening, separator) => {
  const before = usedBytes();
  const json = create();
  json.push(opening);
  for (let at = 0; at < FRAGMENTS; at++) {
    json.push(`${1000 + (at % 9000)}`);
    if (at % 25 === 24) json.push(separator);
  }
  expect((usedBytes() - before) / CHARACTERS).toBeLessThan(5);
  // Using the parser here keeps it alive through the measurement.
  json.push('"');
});
