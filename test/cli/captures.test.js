import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { curled, har, harEntry, joined, jsonl, sdkEvents } from "../support/captures.js";
import { anthropicBody, block, chatBody, finish, messageEnd, messageStart, says } from "../support/events.js";
import { CAPTURES_WITH_KEYS, leakOf } from "../support/keys.js";
import { runNode } from "../support/run.js";

const deltafold = (args, input) => runNode(["dist/cli.js", ...args], { input });
const saying = (words) => chatBody(says(words), finish(), "[DONE]");
const FINISH = "finish: stop, tokens: 0 in, 0 out\n";

test("--version prints the package's version", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await deltafold(["--version"])).toStrictEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
});

test("every stream is shown, and one that failed decides the exit status", async () => {
  const refusal = curled("2 429", { "retry-after": "3" }, '{"error":{"message":"Slow down"}}');
  expect(await deltafold([], joined(saying("One"), refusal, curled("2 200", {}, saying("Two"))))).toStrictEqual({
    code: 1,
    stdout: `text: One\n${FINISH}\nstream 2\n\nstream 3\ntext: Two\n${FINISH}`,
    stderr: expect.stringMatching(/^deltafold: stream 2: http: HTTP 429: Slow down \(.*retry after 3 s\)\n$/),
  });
});

test("--json prints one completion after another", async () => {
  const { code, stdout } = await deltafold(["--json"], joined(jsonl(sdkEvents("cohere")), syntheticBody("bedrock")));
  const wires = stdout.split(/(?<=^\}\n)/m).map((text) => JSON.parse(text).wire);
  expect([code, wires]).toStrictEqual([0, ["cohere", "bedrock"]]);
});

test("a HAR file names each call, or says that it has none", async () => {
  const entry = harEntry("https://example.com/v1/chat/completions?key=made-up-key", { body: saying("Hi") });
  expect(await Promise.all([deltafold([], har(entry)), deltafold([], har())])).toStrictEqual([
    { code: 0, stdout: `stream 1: POST example.com/v1/chat/completions\ntext: Hi\n${FINISH}`, stderr: "" },
    { code: 1, stdout: "", stderr: "deltafold: The HAR file holds no LLM call\n" },
  ]);
});

test("a hosted call is shown by name", async () => {
  const search = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "otters" } };
  expect((await deltafold([], anthropicBody(messageStart(), block(0, search), messageEnd()))).stdout).toContain(
    'unknown: server_tool_use {"name":"web_search","input":{"query":"otters"}}\n',
  );
});

test("each cited source is shown once, before the finish", async () => {
  const cites = { type: "citations_delta", citation: { url: "https://example.com/", title: "Otters" } };
  const cited = block(0, { type: "text" }, { type: "text_delta", text: "Yes." }, cites, cites);
  expect((await deltafold([], anthropicBody(messageStart(), cited, messageEnd()))).stdout).toMatch(
    /^text: Yes\.\ncitation: Otters https:\/\/example\.com\/\nfinish: /,
  );
});

test("input that is no stream is refused without waiting for its end", async () => {
  const child = spawn(process.execPath, ["dist/cli.js"]);
  child.stdin.on("error", () => {}).write("y\n".repeat(200_000));
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([code, stderr.join("")]).toStrictEqual([1, expect.stringContaining("not-a-stream")]);
});

test.each([[[]], [["--json"]], [["--events"]]])("no key is printed under %j", async (args) => {
  const captures = CAPTURES_WITH_KEYS.filter((_, at) => at % 5 === 0);
  for (const [name, key, capture] of captures) {
    const { stdout, stderr } = await deltafold(args, capture);
    expect([leakOf(key, stdout + stderr), (stdout + stderr).includes("[key]")], name).toStrictEqual([undefined, true]);
  }
});

test("a request is named as one", async () => {
  expect(await deltafold([], '{"model":"m","messages":[],}')).toStrictEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^deltafold: This is a request, but it is not valid JSON: /),
  });
});
