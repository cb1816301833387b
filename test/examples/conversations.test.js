import { expect, test } from "vitest";
import { syntheticChunks } from "../support/bodies.js";
import { sendChunks, serve } from "../support/loopback.js";
import { runNode } from "../support/run.js";

const linesOf = async (example, names = [], env) => {
  const { code, stdout, stderr } = await runNode([`examples/${example}.js`, ...names], { env });
  expect([code, stderr]).toStrictEqual([0, ""]);
  return stdout.trimEnd().split("\n");
};

test("the tool loop fails over in mid-conversation", async () => {
  expect((await linesOf("tool-loop")).filter((line) => !line.startsWith("  ("))).toStrictEqual([
    'openai calls: weather {"city":"Oslo"}',
    "openai failed: overloaded",
    'anthropic calls: weather {"city":"Lima"}',
    "anthropic says: Lima is warmer.",
  ]);
});

test("the tool loop reaches the host that is named", async () => {
  const OPENAI_BASE_URL = await serve(({ url, headers }, response) =>
    sendChunks(response, syntheticChunks("openai-responses", { text: [`${url} ${headers.authorization}`] })),
  );
  expect(await linesOf("tool-loop", ["openai/m"], { OPENAI_BASE_URL, OPENAI_API_KEY: "k" })).toStrictEqual([
    "openai says: /v1/responses Bearer k",
  ]);
});

test("the barge-in keeps only what was heard", async () => {
  expect(await linesOf("barge-in")).toStrictEqual([
    "user: Tell me a long story.",
    "assistant: Once upon a time",
    "user: Skip to the end.",
    "assistant: They lived happily.",
  ]);
});
