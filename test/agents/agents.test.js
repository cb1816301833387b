import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { framesOf } from "../support/bodies.js";
import { says } from "../support/events.js";
import { sendChunks, serve } from "../support/loopback.js";
import {
  FINAL_TEXT,
  REASONING,
  returnedIn,
  SIGNATURE,
  SIGNING_TARGETS,
  toolLoopUpstream,
} from "../support/scripted-upstream.js";
import { AGENTS, NOTE, runAgent, workspace } from "./agents.js";

const HOSTS = { anthropic: "anthropic", "openai-responses": "openai", gemini: "gemini", "openai-chat": "openrouter" };
const scripted = async ({ wire, model }, handler) => ({
  to: `${HOSTS[wire]}:${wire}/${model}`,
  origin: await serve(handler),
});

describe.each(Object.entries(AGENTS))("%s", (_, agent) => {
  test.each(SIGNING_TARGETS)("finishes a tool loop on $wire, which gets its signature back", async (target) => {
    const folders = workspace();
    const { handler, requests } = toolLoopUpstream(target.wire, agent.call(folders.project));
    const { code, stdout, stderr } = await runAgent(agent, await scripted(target, handler), folders);
    expect({ code, stdout }, stderr).toStrictEqual({ code: 0, stdout: expect.stringContaining(FINAL_TEXT) });
    // Gemini CLI drops thought parts, and on its own wire no envelope makes up for that.
    const dropsThoughts = agent.wire === "gemini" && target.wire === "gemini";
    expect(returnedIn(target.wire, requests.at(-1).body)).toStrictEqual({
      reasoning: dropsThoughts ? "" : REASONING.join(""),
      signature: SIGNATURE,
      result: expect.stringContaining(NOTE),
      hasEnvelope: false,
    });
  });
});

test("Codex reaches its shell through a custom tool on an upstream that has only functions", async () => {
  const input = 'text((await tools.exec_command({ cmd: "cat note.txt" })).output)';
  const { handler, requests } = toolLoopUpstream("anthropic", { name: "exec", input: { input } });
  const upstream = await scripted(SIGNING_TARGETS[0], handler);
  // Under this model's name, Codex declares its tools in an input item, and has no shell function.
  const args = ["-m", "gpt-6.2-sol", "-c", 'model_reasoning_effort="low"', "Read note.txt"];
  const { code, stderr } = await runAgent(AGENTS.Codex, { ...upstream, args }, workspace());
  expect(code, stderr).toBe(0);
  expect(requests[0].body.tools.map(({ name }) => name)).toContain("exec");
  expect(returnedIn("anthropic", requests.at(-1).body)).toMatchObject({
    signature: SIGNATURE,
    result: expect.stringContaining(NOTE),
  });
});

test.each(Object.entries(AGENTS))("%s fails with the message of an error in mid-stream", async (_, agent) => {
  const error = { message: "Out of cheese", type: "invalid_request_error", code: 400 };
  const upstream = await scripted(SIGNING_TARGETS[3], async (request, response) => {
    // Claude Code tries once more without a stream.
    if (!(await json(request)).stream) response.writeHead(400).end(JSON.stringify({ error }));
    else sendChunks(response, framesOf("openai-chat", [says("Hel"), { error }]));
  });
  const { code, stdout, stderr } = await runAgent(agent, upstream, workspace());
  expect([code, stdout + stderr]).toStrictEqual([1, expect.stringContaining("Out of cheese")]);
});
