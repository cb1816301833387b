import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { callStart, chatBody, chunk, finish, says } from "../support/events.js";
import { numberMinted } from "../support/minted.js";
import { run, runNode } from "../support/run.js";

const CLI = "dist/cli.js";
const SAMPLE = "examples/sample.sse";
const deltafold = (args, input) => runNode([CLI, ...args], { input });
const asTerminal = ["--import", "data:text/javascript,process.stdout.isTTY=true"];

test("--json prints the completion, and --events one item a line", async () => {
  const { completion, items } = decode(readFileSync(SAMPLE));
  expect(JSON.parse((await deltafold(["--json", "--engine", "ts", SAMPLE])).stdout)).toStrictEqual(completion);
  const lines = (await deltafold(["--events"], readFileSync(SAMPLE))).stdout.trimEnd().split("\n");
  expect(numberMinted(lines.map((line) => JSON.parse(line)))).toStrictEqual(items);
});

test("a binary wire can be piped in", async () => {
  expect(await deltafold([], syntheticBody("bedrock"))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("finish: tool-calls"),
  });
});

test("text shows as it arrives, and a closed pipe ends the command quietly", async () => {
  const child = spawn(process.execPath, [CLI]);
  child.stdin.write(chatBody(says("Early")));
  expect(`${await once(child.stdout, "data")}`).toBe("text: Early");
  child.stdout.destroy();
  child.stdin.end(chatBody(says("Late"), finish()));
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([code, stderr]).toStrictEqual([141, []]);
});

test.each([
  [[], chatBody(says("Hi")), 1, "truncated: The stream ended"],
  [["--json"], chatBody({ error: "No key" }), 1, "provider: No key"],
  [["--wire", "anthropic", SAMPLE], "", 1, "not-a-stream"],
  [["--wire", "nope", SAMPLE], "", 2, "wire must be one of"],
  [["--nope"], "", 2, "--nope"],
  [["missing.sse"], "", 2, "missing.sse"],
  [["examples"], "", 2, "is a folder"],
])("%j exits non-zero and names the cause", async (args, input, code, cause) => {
  expect(await deltafold(args, input)).toMatchObject({ code, stderr: expect.stringContaining(cause) });
});

test.each([[[]], [["--json"]], [["--events"]]])("a model cannot drive the terminal under %j", async (args) => {
  const hostile = "\x1b[2J\x9b2J\x07\r\x7f\u202e";
  const body = chatBody(chunk({ reasoning: hostile }), says(hostile), callStart(0, hostile, hostile), finish(), {
    error: hostile,
  });
  const { stdout, stderr } = await deltafold(args, body);
  expect(
    [...(stdout + stderr)].filter((character) => hostile.replaceAll("[2J", "").replace("2J", "").includes(character)),
  ).toStrictEqual([]);
  expect(stdout).toContain("\\u001b[2J");
});

test("colour needs a terminal, and yields to NO_COLOR", async () => {
  const isColoured = async (flags, NO_COLOR) =>
    (await run(process.execPath, [...flags, CLI, SAMPLE], { env: { NO_COLOR, TERM: "xterm" } })).stdout.includes(
      "\x1b[",
    );
  expect([await isColoured(asTerminal, ""), await isColoured(asTerminal, "1"), await isColoured([], "")]).toStrictEqual(
    [true, false, false],
  );
});

test("--help lists every option", async () => {
  expect(await deltafold(["--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/--json.*--events.*--wire.*--engine/s),
  });
});
