// The examples of the README and of docs/, run as they are printed, against the built package.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { hosts } from "../../bindings/hosts/index.js";
import { syntheticChunks } from "../support/bodies.js";
import { sendChunks, serve } from "../support/loopback.js";
import { run, runNode } from "../support/run.js";

const textOf = (page) => readFileSync(page, "utf8");
const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)).flatMap(([, tag, code]) =>
    tag === language ? code : [],
  );
const exampleOf = (page, words) => blocksOf(page, "js").find((code) => code.includes(words));

/**
 * Runs a program with every host pointed at one loopback server, and with its name as its key. The server answers on
 * `wire` with the given turns, and a turn that is a string is a refusal in those words.
 */
async function runAgainst(wire, turns, program) {
  const requests = [];
  const origin = await serve(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, key: headers["x-api-key"] ?? headers.authorization, body: await json(request) });
    const turn = turns.shift();
    if (typeof turn === "string") response.writeHead(400).end(JSON.stringify({ error: { message: turn } }));
    else sendChunks(response, syntheticChunks(wire, turn));
  });
  const variables = hosts.flatMap(({ name, keyVariables }) => [
    [`${name.toUpperCase()}_BASE_URL`, origin],
    [keyVariables[0], name],
  ]);
  const env = { NO_COLOR: "1", ...Object.fromEntries(variables) };
  const { stdout, stderr } = await runNode(["--input-type=module"], { input: program, env });
  return { output: stdout + stderr, requests };
}

const HI = { text: ["Hi", "!"] };
/** Asks through Anthropic's SDK, made with `options`, and prints the answer. */
const askAnthropic = (options) => `
  import Anthropic from "@anthropic-ai/sdk";
  const question = { model: "mine", max_tokens: 64, messages: [{ role: "user", content: "Hello" }] };
  const { model, content } = await new Anthropic(${options}).messages.stream(question).finalMessage();
  console.log(model, content[0].text);`;
const ASK_HANDLE = askAnthropic("{ fetch: (url, init) => handle(new Request(url, init)) }");

test("the first example streams an answer", async () => {
  expect(await runAgainst("openai-responses", [HI], exampleOf("docs/start.md", "stream(response)"))).toMatchObject({
    output: "Hi!",
    requests: [{ url: "/v1/responses", key: "Bearer openai", body: { stream: true } }],
  });
});

test.each([
  ["README.md", "clock", "[ { type: 'text', text: 'Hi!' } ]\n"],
  ["docs/requests.md", "weather", "Hi!\n"],
])("the agent of %s answers a call, and stops at the text", async (page, name, printed) => {
  const program = exampleOf(page, "writeRequest");
  const call = { calls: [{ id: "toolu_1", name, fragments: ["{}"] }] };
  const { output, requests } = await runAgainst("anthropic", [call, HI], program);
  expect(output).toBe(printed);
  expect(requests).toMatchObject(Array(2).fill({ url: "/v1/messages", key: "anthropic" }));
  expect(requests[1].body.messages.slice(1)).toMatchObject([
    { role: "assistant", content: [{ type: "tool_use", id: "toolu_1", name, input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "toolu_1" }] },
  ]);
});

test("the README's agent gives another host its reasoning back when only the name is changed", async () => {
  const program = exampleOf("README.md", "writeRequest").replace(/targetOf\(".*"\)/, 'targetOf("deepseek/m")');
  const call = { reasoning: ["Hm."], calls: [{ id: "call_1", name: "clock", fragments: ["{}"] }] };
  const { requests } = await runAgainst("openai-chat", [call, HI], program);
  expect(requests[1]).toMatchObject({
    key: "Bearer deepseek",
    body: { messages: [{}, { reasoning_content: "Hm." }, {}] },
  });
});

test("the example for hosts cures a refusal", async () => {
  const refusal = "`max_tokens` must be less than or equal to `32768`";
  expect(await runAgainst("openai-chat", [refusal, HI], exampleOf("docs/hosts.md", "cureFor"))).toMatchObject({
    output: "Hi!\n",
    requests: [{ body: { max_tokens: 100_000 } }, { body: { max_tokens: 32_768 } }],
  });
});

test.each([
  ["README.md", "openai-responses", { url: "/v1/responses", key: "Bearer openai", body: { model: "gpt-5" } }],
  ["docs/gateway.md", "openai-chat", { url: "/openai/v1/chat/completions", key: "Bearer groq" }],
])("the gateway of %s serves Anthropic's SDK", async (page, wire, request) => {
  const result = await runAgainst(wire, [HI], exampleOf(page, "function handle") + ASK_HANDLE);
  expect(result).toMatchObject({ output: "mine Hi!\n", requests: [request] });
});

test("the embedded gateway answers a bad request in the client's form", async () => {
  const program = `${exampleOf("docs/gateway.md", "function handle")}
    const response = await handle(new Request("http://localhost/v1/messages", { method: "POST", body: "{" }));
    console.log(response.status, (await response.json()).error.type);`;
  expect(await runAgainst(undefined, [], program)).toStrictEqual({
    output: "400 invalid_request_error\n",
    requests: [],
  });
});

test("the routing example picks a host, and edits the request", async () => {
  const tools = ["Bash", "Read"].map((name) => ({ type: "function", function: { name } }));
  const request = { model: "m", messages: [{ role: "user", content: "I am 000-12-3456." }], tools };
  const program = `${exampleOf("docs/gateway.md", "function route")}
    import { openExchange } from "deltafold/gateway";
    const bytes = Buffer.from(${JSON.stringify(JSON.stringify(request))});
    const { url, headers, body } = route(openExchange(bytes, { wire: "openai-chat" }));
    await fetch(url, { method: "POST", headers, body });`;
  const messages = [{ role: "system", content: "Answer in English." }, { content: "I am [redacted]." }];
  expect(await runAgainst("openai-chat", [HI], program)).toMatchObject({
    output: "",
    requests: [{ key: "Bearer deepseek", body: { messages, tools: [tools[1]] } }],
  });
});

test("the example for node:http relays an answer", async () => {
  const program = `${exampleOf("docs/gateway.md", "function relay")}
    import { once } from "node:events";
    import http from "node:http";
    import { buffer } from "node:stream/consumers";
    import { openExchange } from "deltafold/gateway";
    import { targetOf } from "deltafold/hosts";
    const server = http.createServer(async (request, response) => {
      const sent = openExchange(await buffer(request), { path: request.url }).translate(targetOf("groq/m"));
      const init = { method: "POST", headers: sent.headers };
      http.request(sent.url, init, (incoming) => relay(sent, incoming, response)).end(sent.body);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    ${askAnthropic('{ baseURL: "http://127.0.0.1:" + server.address().port }')}
    server.close().closeAllConnections();`;
  expect((await runAgainst("openai-chat", [HI], program)).output).toBe("mine Hi!\n");
});

test.each([
  [
    "createListener",
    'await new Promise((done) => server.on("listening", done));',
    '{ baseURL: "http://127.0.0.1:" + server.address().port }',
  ],
  [
    "createGateway",
    "const server = undefined;",
    "{ fetch: (url, init) => gateway(new Request(url, init)), baseURL: 'http://localhost' }",
  ],
])("the example for %s serves Anthropic's SDK", async (name, start, options) => {
  const example = exampleOf("docs/server.md", name).replace("8787", "0");
  const program = `${example}${start}${askAnthropic(options)} server?.close().closeAllConnections();`;
  const { output } = await runAgainst(name === "createGateway" ? "anthropic" : "openai-chat", [HI], program);
  expect(output).toBe(name === "createGateway" ? "demo-1 Hi!\n" : "mine complete 34\nmine Hi!\n");
});

test("the examples for tap and transcode meter and rewrite an answer", async () => {
  const program = `${exampleOf("docs/gateway.md", "function metered")}
    import { readFileSync } from "node:fs";
    const sample = readFileSync("examples/sample.sse", "utf8");
    const bill = (status, model, usage) => console.log(status, model, usage.totalTokens);
    const passed = await metered(new Response(sample), bill).text();
    const rewritten = await forUseChat(new Response(sample)).text();
    console.log(passed === sample, rewritten.includes('"type":"tool-input-available"'));`;
  expect((await runAgainst(undefined, [], program)).output).toBe("complete demo-1 55\ntrue true\n");
});

test.each([
  ["answers", "await fold", "Let me check Zürich and 東京.\nget_weather Zürich\nget_weather 東京\ntool-calls 55"],
  ["answers", "reduceItem", "complete reasoning text get_weather get_weather"],
  ["answers", "createAccumulator", "{ q: 'otters' }"],
  ["errors", "retryAfterMs", "Retry in 1200 ms"],
])("the example of docs/%s.md with %s runs", async (page, words, output) => {
  expect((await runAgainst(undefined, [], exampleOf(`docs/${page}.md`, words))).output).toBe(`${output}\n`);
});

/** Runs the line of a page's shell examples that has these words, with the built command in the place of `npx`. */
function runLine(page, words, env) {
  const lines = blocksOf(page, "sh").flatMap((code) => code.split("\n"));
  const line = lines.find((each) => each.includes(words));
  return run("/bin/sh", ["-c", line.replace("npx deltafold", '"$NODE" dist/cli.js')], {
    env: { NODE: process.execPath, ...env },
  });
}

test("the README's first command puts a program on Ollama", async () => {
  const PATH = mkdtempSync(join(tmpdir(), "deltafold-"));
  onTestFinished(() => rmSync(PATH, { recursive: true }));
  // It stands in for Claude Code, which `npm run test:agents` runs.
  writeFileSync(join(PATH, "claude"), '#!/bin/sh\nexec "$NODE" --input-type=module -e "$ASK"', { mode: 0o755 });
  const OLLAMA_BASE_URL = await serve(async (request, response) =>
    sendChunks(response, syntheticChunks("ollama", { text: [`${request.url} ${(await json(request)).model}`] })),
  );
  const { code, stdout } = await runLine("README.md", "-- claude", { PATH, OLLAMA_BASE_URL, ASK: askAnthropic("") });
  expect([code, stdout]).toStrictEqual([0, "mine /api/chat qwen3-coder\n"]);
});

test("the README's line that needs no model or key decodes an answer", async () => {
  expect(await runLine("README.md", "no model or key")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^text: Hi\nfinish: stop/),
  });
});

test("the command and the demo print what the page shows", async () => {
  const printed = [await runLine("docs/inspect.md", "sample.sse"), await run("npm", ["run", "--silent", "demo"])];
  expect(printed.map(({ stdout }) => stdout)).toStrictEqual(Array(2).fill(blocksOf("docs/inspect.md", "text")[0]));
});

test("the table of hosts is what the records say", () => {
  // biome-ignore format: several members to a line
  const words = {
    "openai-chat": "Chat", "openai-responses": "Responses", anthropic: "Anthropic", gemini: "Gemini",
    "gemini-interactions": "Interactions", ollama: "Ollama", cohere: "Cohere", bedrock: "Converse",
  };
  const [, table] = /^\| Host .*\n.*\n((?:\|.*\n)+)/m.exec(textOf("docs/hosts.md").replaceAll("`", ""));
  const cellsOf = (row) => row.split("|").map((cell) => cell.trim());
  expect(table.match(/(?<=^\|).*(?=\|$)/gm).map(cellsOf)).toStrictEqual(
    hosts.map(({ name, wires, keyVariables, isKeyOptional, origin }) => [
      name,
      wires.map((wire) => words[wire]).join(", "),
      keyVariables.join(", ") + (isKeyOptional ? " (optional)" : ""),
      origin,
    ]),
  );
  expect(textOf("README.md")).toContain(`${hosts.filter(({ origin }) => origin).length} hosts`);
});

const PAGES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];

test("the manual names every entry, and every value that one exports", async () => {
  const manual = PAGES.flatMap((page) => (page.includes("changelog") ? [] : textOf(page))).join("\n");
  const entries = Object.entries(JSON.parse(textOf("package.json")).exports).filter(([, { types }]) => types);
  const names = await Promise.all(
    entries.map(async ([path, files]) => [
      `deltafold${path.slice(1)}`,
      ...Object.keys(await import(resolve(files.default))),
    ]),
  );
  expect(names.flat().filter((name) => !new RegExp(`\\b${name}\\b`).test(manual))).toStrictEqual([]);
});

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
