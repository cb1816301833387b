import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import { listen } from "../../bindings/cli/listen.js";
import { readableLine } from "../../bindings/cli/log.js";
import {
  ask,
  CHAT,
  chunksOf,
  hangs,
  httpFetch,
  KEY,
  MESSAGES,
  rawPost,
  refuses,
  says,
  upstream,
} from "../server/support.js";
import { COMMAND, startNode, startServe, startServer } from "../support/gateway-server.js";
import { sendChunks, serve } from "../support/loopback.js";
import { returnedIn, SIGNATURE, toolLoopUpstream } from "../support/scripted-upstream.js";

const post = (url, body = ask(), headers = {}) =>
  httpFetch(url, { method: "POST", headers, body: JSON.stringify(body) });

test("it listens on loopback, routes and fails over by its flags, and logs JSON", async () => {
  const host = await upstream(refuses(401, `Bad key ${KEY}`), says("Hi"));
  const flags = ["--to", "custom/any", "--route", "m*=custom/first", "--route", "m*=custom/second"];
  const gateway = await startServe(flags, { CUSTOM_BASE_URL: host.origin, CUSTOM_API_KEY: KEY });
  expect(gateway.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  for (const model of ["mine", "other"]) await text((await post(gateway.url + CHAT, ask({ model }))).body);
  await expect.poll(gateway.records).toMatchObject([
    { model: "mine", attempts: [{ host: "custom", model: "first", status: 401 }, { model: "second" }] },
    { model: "other", attempts: [{ model: "any" }] },
  ]);
  expect(gateway.stdout + gateway.stderr).not.toContain(KEY);
  expect((await post(gateway.url + CHAT, ask(), { "x-long": "x".repeat(20_000) })).status).toBe(431);
});

test("Node limits the time for headers, and leaves that for an upload to --idle-timeout", async () => {
  const { url, close } = await listen(
    ({ socket: { server } }, response) => response.end(`${[server.headersTimeout, server.requestTimeout]}`),
    "127.0.0.1",
    0,
  );
  expect(await (await fetch(url)).text().finally(close)).toBe("60000,0");
});

test("a line for a terminal is one line, whatever the client calls its model", () => {
  const attempts = [
    { host: "groq", model: "a", error: { kind: "rate-limit", code: "http" } },
    { host: "ollama", model: "b" },
  ];
  const usage = { inputTokens: 21, outputTokens: 34 };
  const record = {
    time: 0,
    model: "x\n\x1b[2J",
    status: 200,
    outcome: "complete",
    attempts,
    usage,
    changes: [],
    totalMs: 1234,
  };
  expect(readableLine(record).slice(10)).toBe(
    "200  x \\u001b[2J → groq/a (rate-limit) → ollama/b  21 in, 34 out  1.2 s\n",
  );
});

test.each([
  [[], "Give a target"],
  [["--to", "groq/m"], "GROQ_API_KEY"],
  [["--to", "olama"], "Did you mean ollama"],
  [["--route", "ollama"], "PATTERN=TARGET"],
  [["--to", "ollama", "--host", "0.0.0.0"], "DELTAFOLD_TOKEN"],
  [["--to", "ollama", "--host", ""], "DELTAFOLD_TOKEN"],
  [["--to", "ollama", "--port", "http"], "--port takes"],
  [["--to", "ollama", "--workers", "0"], "--workers takes"],
  [["--too", "ollama"], "deltafold serve --help"],
])("%j stops it at start, with the cure in one line", async (flags, words) => {
  const started = startNode([COMMAND, "serve", ...flags]);
  expect([await started.exit, started.stderr.split("\n")]).toStrictEqual([2, [expect.stringContaining(words), ""]]);
});

test.each(["1", "2"])("with %s workers, a port that is taken stops it", async (workers) => {
  const { port } = new URL(await serve(() => {}));
  const started = startNode([COMMAND, "serve", "--to", "ollama", "--port", port, "--workers", workers]);
  expect([await started.exit, started.stderr]).toStrictEqual([2, expect.stringMatching(/^.* is in use.*\n$/)]);
});

test.each(["1", "2"])("with %s workers, SIGTERM loses no answer, even to a client that is behind", async (workers) => {
  const words = "x".repeat(8_000_000);
  const chunks = chunksOf("Hi");
  let finish;
  const host = await upstream(says(words), (response) => {
    sendChunks(response, chunks.slice(0, 2), "hang");
    finish = () => response.end(Buffer.concat(chunks.slice(2)));
  });
  const gateway = await startServe(["--to", "custom/m", "--workers", workers], { CUSTOM_BASE_URL: host.origin });
  const answers = [await post(gateway.url + MESSAGES), await post(gateway.url + MESSAGES)];
  // This leaves an idle connection, which must not hold the server up.
  await (await fetch(`${gateway.url}/health`)).text();
  gateway.child.kill("SIGTERM");
  await sleep(500);
  finish();
  for (const { body } of answers.toReversed()) expect((await text(body)).slice(-100)).toContain("message_stop");
  expect([await gateway.exit, gateway.records()]).toMatchObject([0, Array(2).fill({ outcome: "complete" })]);
});

test.each(["1", "2"])("with %s workers, a second signal breaks the answers in flight", async (workers) => {
  const host = await upstream(hangs);
  const gateway = await startServe(["--to", "custom/m", "--workers", workers], { CUSTOM_BASE_URL: host.origin });
  const answer = post(gateway.url + MESSAGES).catch(({ code }) => code);
  await expect.poll(() => host.seen, { timeout: 10_000 }).toHaveLength(1);
  const timer = setInterval(() => gateway.child.kill("SIGINT"), 100);
  expect([await gateway.exit.finally(() => clearInterval(timer)), await answer]).toStrictEqual([130, "ECONNRESET"]);
  expect(gateway.stderr.match(/Signal again/g)).toHaveLength(1);
});

test("neither a log with no reader nor a client that left pipelined requests keeps it from serving and stopping", async () => {
  const host = await upstream(hangs, says("Hi"));
  const gateway = await startServe(["--to", "custom/m"], { CUSTOM_BASE_URL: host.origin });
  for (const output of [gateway.child.stdout, gateway.child.stderr]) output.destroy();
  const socket = connect(new URL(gateway.url).port, "127.0.0.1");
  socket.write(rawPost(CHAT).repeat(2));
  await expect.poll(() => host.seen.length, { timeout: 10_000 }).toBeGreaterThan(0);
  socket.destroy();
  await host.seen[0].closed;
  const answer = await fetch(gateway.url + CHAT, { method: "POST", body: JSON.stringify(ask()) });
  expect(await answer.text()).toContain("[DONE]");
  // This connection stays open and idle, so only a true count of requests in flight lets the server close it.
  connect(new URL(gateway.url).port, "127.0.0.1").on("error", () => {});
  await (await fetch(`${gateway.url}/health`)).text();
  gateway.child.kill("SIGTERM");
  expect(await gateway.exit).toBe(0);
});

test.runIf(process.platform === "linux")("any worker serves any turn, and one that dies is replaced", async () => {
  const { handler, requests } = toolLoopUpstream("gemini", { name: "read", input: {} });
  const gateway = await startServe(["--to", "gemini/m", "--workers", "2"], {
    GEMINI_BASE_URL: await serve(handler),
    GEMINI_API_KEY: KEY,
  });
  const { pid } = gateway.child;
  const workers = () => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const sdk = new Anthropic({
    apiKey: "none",
    baseURL: gateway.url,
    maxRetries: 0,
    defaultHeaders: { connection: "close" },
  });
  const request = ask({ tools: [{ name: "read", input_schema: { type: "object" } }] });
  const { content } = await sdk.messages.stream(request).finalMessage();

  const first = workers();
  expect(first).toHaveLength(2);
  // One at a time, since a port that was chosen by the system is given up with its last worker.
  for (const worker of first) {
    process.kill(Number(worker), "SIGKILL");
    await expect.poll(() => workers().filter((each) => each !== worker), { timeout: 10_000 }).toHaveLength(2);
    await sleep(2000);
  }
  request.messages.push({ role: "assistant", content });
  request.messages.push({ role: "user", content: [{ type: "tool_result", tool_use_id: "call_1", content: "Ferns" }] });
  await sdk.messages.stream(request).finalMessage();
  expect(returnedIn("gemini", requests[1].body).signature).toBe(SIGNATURE);
});

test("hosts says whose keys are set, and shows none", async () => {
  const started = startNode([COMMAND, "hosts"], { GROQ_API_KEY: KEY });
  expect(await started.exit).toBe(0);
  expect(started.stdout).toMatch(
    /^openai +no +needs OPENAI_API_KEY$.*^groq +yes +GROQ_API_KEY is set +https.*^ollama +yes/ms,
  );
  expect(started.stdout).not.toContain(KEY);
});

test("the redacting example keeps an address from the model", async () => {
  const host = await upstream(says("Hi"));
  const { url } = await startServer(["examples/gateway/redacting.js", "custom/m", "0"], {
    CUSTOM_BASE_URL: host.origin,
  });
  await post(url + MESSAGES, ask({ messages: [{ role: "user", content: "Write to a.b@mail.invalid now" }] }));
  expect(host.seen[0].body.messages).toMatchObject([{ content: "Write to [address] now" }]);
});
