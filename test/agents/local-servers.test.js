// Real llama.cpp and Ollama servers, with a tiny model that follows cues. It is kept beside the project, if at all.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { AGENTS, runAgent, workspace } from "./agents.js";

const STARTER = resolve("../shared/tools/tiny-model/start.mjs");
/** On its cue the model reads note.txt with that agent's tool, and on the cue in the note it says so. */
const CUES = { Codex: "@@codex", "Claude Code": "@@claude", "Gemini CLI": "@@gemini" };

// Ollama's default context is shorter than any of these agents' first request.
describe.runIf(existsSync(STARTER)).each([
  ["llamacpp", 131_072],
  ["ollama", 4096],
])("on %s with a context of %d", (host, contextLength) => {
  let server;
  beforeAll(async () => {
    server = await (await import(STARTER)).startServer(host, { contextLength });
    return server.stop;
  });

  test.each(Object.entries(CUES))("%s finishes a tool loop", async (name, cue) => {
    const upstream = { to: `${host}/${server.model}`, origin: server.origin, args: [`Read the note ${cue}`] };
    const { code, stdout, stderr } = await runAgent(AGENTS[name], upstream, workspace("x@@done"));
    expect({ code, stdout }, stderr).toStrictEqual({ code: 0, stdout: expect.stringContaining("has been read") });
    expect(stderr).toMatch(new RegExp(`^${host}/tiny +\\d+ +[\\d,]{5,} `, "m"));
  });
});
