import { expect, test } from "vitest";
import { pointedAt } from "../../bindings/cli/programs.js";
import { KEY, refuses, says, upstream } from "../server/support.js";
import { COMMAND, startNode } from "../support/gateway-server.js";

const runScript = (script, env, flags = ["--to", "custom/m"]) =>
  startNode([COMMAND, "run", ...flags, "--", process.execPath, "--input-type=module", "-e", script], {
    CUSTOM_BASE_URL: "http://127.0.0.1:1",
    ...env,
  });

test("each vendor's SDK reaches the host, without its key, and a table of tokens follows", async () => {
  const host = await upstream(says("Hi"));
  const script = `
    import Anthropic from "@anthropic-ai/sdk";
    import { GoogleGenAI } from "@google/genai";
    import OpenAI from "openai";
    const request = { model: "any", max_tokens: 9, messages: [{ role: "user", content: "Hello" }] };
    console.log(JSON.stringify({
      answers: [
        (await new OpenAI().chat.completions.create(request)).choices[0].message.content,
        (await new Anthropic().messages.stream(request).finalMessage()).content[0].text,
        (await new GoogleGenAI({}).models.generateContent({ model: "any", contents: "Hello" })).text,
        (await fetch(process.env.OPENAI_BASE_URL + "/models")).status,
      ],
      env: process.env,
    }));
    process.exitCode = 3;`;
  const keys = { CUSTOM_API_KEY: KEY, COPY: `Bearer ${KEY}`, GOOGLE_API_KEY: "real", ANTHROPIC_AUTH_TOKEN: "real" };
  const started = runScript(script, { CUSTOM_BASE_URL: host.origin, EDITOR: "ed", ...keys });
  expect(await started.exit, started.stderr).toBe(3);
  expect(JSON.parse(started.stdout)).toMatchObject({ answers: ["Hi", "Hi", "Hi", 401], env: { EDITOR: "ed" } });
  expect(started.stdout).not.toMatch(/sk-upstream|real/);
  expect(started.stderr).toBe(
    "\nmodel     requests  input  cached  output\ncustom/m         3     63       0     102\n",
  );
});

test.each([
  ["SIGTERM", 'process.on("SIGTERM", () => process.exit(7));', 7],
  ["SIGINT", "", 130],
])("%s is passed on, and so is the way the program ended", async (signal, handler, status) => {
  const started = runScript(`${handler} setTimeout(() => {}, 30_000); console.log("ready");`);
  await expect.poll(() => started.stdout, { timeout: 10_000 }).toBe("ready\n");
  started.child.kill(signal);
  expect(await started.exit).toBe(status);
});

test.each([
  [["--to", "ollama"], 2, "Give the program"],
  [["--to", "groq/m", "--", "claude"], 2, "GROQ_API_KEY"],
  [["--to", "ollama", "no-such-program", "--help"], 127, "no-such-program was not found"],
])("%j exits with %d", async (flags, status, words) => {
  const started = startNode([COMMAND, "run", ...flags]);
  expect([await started.exit, started.stderr]).toStrictEqual([status, expect.stringContaining(words)]);
});

test("the program's status is passed on though nobody reads the table", async () => {
  const started = runScript("process.exitCode = 4;");
  started.child.stderr.destroy();
  expect(await started.exit).toBe(4);
});

test.each([
  ["a=custom/m", 'No route matches the model "b". The routes are a'],
  ["b=custom/m", "custom/m (no such model or path)"],
])("with the route %s, the last failure is explained", async (route, words) => {
  const { origin } = await upstream(refuses(404, "Not found"));
  const script = 'import OpenAI from "openai"; await new OpenAI().responses.create({ model: "b", input: "Hi" });';
  const started = runScript(script, { CUSTOM_BASE_URL: origin }, ["--route", route]);
  await started.exit;
  expect(started.stderr).toContain(`deltafold: 1 failed, the last with: ${words}\n`);
});

test("an agent is known by its path or its package, and no variable takes it elsewhere", () => {
  const gateway = { url: "http://127.0.0.1:1", token: "t", model: "m" };
  const { env } = pointedAt(gateway, ["/bin/claude"], {
    CLAUDE_CODE_USE_BEDROCK: "1",
    https_proxy: "p",
    NO_PROXY: "a",
  });
  expect(env).toMatchObject({ ANTHROPIC_AUTH_TOKEN: "t", ANTHROPIC_API_KEY: undefined, NO_PROXY: "a,127.0.0.1" });
  expect(env).not.toHaveProperty("CLAUDE_CODE_USE_BEDROCK");
  const { command } = pointedAt(gateway, ["npx", "-y", "@openai/codex@0.1.2", "exec"], {});
  expect(command.join(" ")).toMatch(/^npx -y @openai\/codex@0.1.2 -c model_provider=.* -c model="m" exec$/);
});
