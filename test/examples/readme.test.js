import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { syntheticChunks } from "../support/bodies.js";
import { sendChunks, serve } from "../support/loopback.js";
import { run, runNode } from "../support/run.js";

const blocksOf = (path, language) =>
  Array.from(readFileSync(path, "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)).flatMap(([, tag, code]) =>
    tag === language ? code : [],
  );

async function outputsOf(path, env) {
  const runs = blocksOf(path, "js").map((input) =>
    runNode(["--input-type=module"], { input, env: { NO_COLOR: "1", ...env } }),
  );
  return (await Promise.all(runs)).map(({ stdout, stderr }) => stdout + stderr);
}

test("the demo prints what the README shows", async () => {
  expect([(await run("npm", ["run", "--silent", "demo"])).stdout]).toStrictEqual(blocksOf("README.md", "text"));
});

test("the README's examples run", async () => {
  const OPENAI_BASE_URL = await serve((_, response) =>
    sendChunks(response, syntheticChunks("openai-chat", { text: ["Hi", "!\n"] })),
  );
  expect(await outputsOf("README.md", { OPENAI_BASE_URL, OPENAI_API_KEY: "none" })).toStrictEqual([
    "Hi!\ncomplete 1 []\n",
    "[ 'assistant', 'user' ]\n",
  ]);
});

test("the API page's example runs", async () => {
  expect(await outputsOf("docs/api.md")).toStrictEqual(["tool-calls [ 'text', 'tool-call' ]\n"]);
});

test("the UI page's example runs", async () => {
  expect(await outputsOf("docs/ui.md")).toStrictEqual(["complete reasoning text get_weather get_weather\n"]);
});

test("the request page's example runs", async () => {
  expect(await outputsOf("docs/request.md")).toStrictEqual([
    "/v1/responses application/json low temperature is not sent: the model takes none while it reasons\n",
  ]);
});
