// The examples of the README and of docs/, run as they are printed, against the built package.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { syntheticChunks } from "../support/bodies.js";
import { sendChunks, serve } from "../support/loopback.js";
import { run, runNode } from "../support/run.js";

const textOf = (page) => readFileSync(page, "utf8");
const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)).flatMap(([, tag, code]) =>
    language.test(tag) ? code : [],
  );
const exampleOf = (page, words) => blocksOf(page, /^[jt]s$/).find((code) => code.includes(words));

async function outputOf(program) {
  const { code: input } = transformSync(program, { loader: "ts" });
  const env = { NO_COLOR: "1", OPENAI_API_KEY: "openai-key", ANTHROPIC_API_KEY: "anthropic-key" };
  const { stdout, stderr } = await runNode(["--input-type=module"], { input, env });
  return stdout + stderr;
}

/** Runs an example with every provider's origin replaced by a loopback server, which answers with the given turns. */
async function runAgainst(wire, turns, program) {
  const requests = [];
  const origin = await serve(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, key: headers["x-api-key"] ?? headers.authorization, body: await json(request) });
    sendChunks(response, syntheticChunks(wire, turns.shift()));
  });
  return { output: await outputOf(program.replaceAll(/https:\/\/[\w.-]+/g, origin)), requests };
}

test("the README decodes a response", async () => {
  const program = exampleOf("README.md", "stream(response)");
  const { output, requests } = await runAgainst("openai-chat", [{ text: ["Hi", "!"] }], program);
  expect([output, requests]).toMatchObject(["Hi!", [{ url: "/v1/chat/completions", key: "Bearer openai-key" }]]);
});

test("the README's agent answers a call, and stops at the text", async () => {
  const turns = [{ calls: [{ id: "toolu_1", name: "clock", fragments: ["{}"] }] }, { text: ["Noon."] }];
  const { output, requests } = await runAgainst("anthropic", turns, exampleOf("README.md", "writeRequest"));
  expect(output).toBe("[ { type: 'text', text: 'Noon.' } ]\n");
  expect(requests).toMatchObject(Array(2).fill({ url: "/v1/messages", key: "anthropic-key" }));
  expect(requests[1].body.messages.slice(1)).toMatchObject([
    { role: "assistant", content: [{ type: "tool_use", id: "toolu_1", name: "clock", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "toolu_1" }] },
  ]);
});

test("the README's gateway serves Anthropic's SDK from a Responses upstream", async () => {
  const program = `${exampleOf("README.md", "openExchange")}
    import Anthropic from "@anthropic-ai/sdk";
    const client = new Anthropic({ fetch: (url, init) => handle(new Request(url, init)) });
    const messages = [{ role: "user", content: "Hello" }];
    const { model, content } = await client.messages.stream({ model: "mine", max_tokens: 64, messages }).finalMessage();
    console.log(model, content[0].text);`;
  const { output, requests } = await runAgainst("openai-responses", [{ text: ["Hi", "!"] }], program);
  expect([output, requests]).toMatchObject([
    "mine Hi!\n",
    [{ url: "/v1/responses", key: "Bearer openai-key", body: { model: "gpt-5" } }],
  ]);
});

test("the demo prints what the command's page shows", async () => {
  const { stdout } = await run("npm", ["run", "--silent", "demo"]);
  expect([stdout]).toStrictEqual(blocksOf("docs/captures.md", /text/));
});

test.each([
  ["api", "createAccumulator", "tool-calls [ 'text', 'tool-call' ]"],
  ["ui", "reduceItem", "complete reasoning text get_weather get_weather"],
  ["replay", "replay(", "user assistant user A reasoning part goes only to its issuer"],
  [
    "request",
    "deltafold/request",
    "/v1/responses application/json low temperature is not sent: the model takes none while it reasons",
  ],
])("the example of docs/%s.md runs", async (page, words, output) => {
  expect(await outputOf(exampleOf(`docs/${page}.md`, words))).toBe(`${output}\n`);
});

const PAGES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\w -]/g, "")
    .replaceAll(" ", "-");

test.each(PAGES)("every link of %s leads to a file and a heading", (page) => {
  const broken = Array.from(textOf(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]+))?\)/g)).filter(([, to, anchor]) => {
    const path = to ? join(dirname(page), to) : page;
    if (!existsSync(path)) return true;
    return anchor && !Array.from(textOf(path).matchAll(/^#+ (.+)/gm), ([, title]) => anchorOf(title)).includes(anchor);
  });
  expect(broken.map(([link]) => link)).toStrictEqual([]);
});
