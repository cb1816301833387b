// Runs a coding agent with an empty home and a dummy key, and with everything switched off that could leave loopback.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { serve } from "../support/loopback.js";

export const NOTE = "Water the ferns.";
const PROMPT = "What does note.txt say?";
const installed = (path) => join(import.meta.dirname, "node_modules", path);

/** For each agent: its wire, a call that reads a file, and how it is set up to use the gateway at `base`. */
export const AGENTS = {
  Codex: {
    wire: "openai-responses",
    call: () => ({ name: "exec_command", input: { cmd: "cat note.txt" } }),
    setUp: (base, model = "client-model") => ({
      command: [installed(".bin/codex"), "exec", "--skip-git-repo-check", "--sandbox", "read-only", PROMPT],
      env: { GATEWAY_KEY: "x" },
      files: {
        ".codex/config.toml": `model = "${model}"
model_provider = "g"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.g = { name = "g", base_url = "${base}/v1", env_key = "GATEWAY_KEY", wire_api = "responses" }
`,
      },
    }),
  },
  "Claude Code": {
    wire: "anthropic",
    call: (folder) => ({ name: "Read", input: { file_path: join(folder, "note.txt") } }),
    setUp: (base) => ({
      // The package's wrapper finds its native program without an install script.
      command: [
        process.execPath,
        installed("@anthropic-ai/claude-code/cli-wrapper.cjs"),
        "-p",
        PROMPT,
        "--model",
        "client-model",
      ],
      env: {
        ANTHROPIC_BASE_URL: base,
        ANTHROPIC_API_KEY: "x",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_TELEMETRY: "1",
        DISABLE_ERROR_REPORTING: "1",
      },
    }),
  },
  "Gemini CLI": {
    wire: "gemini",
    call: (folder) => ({ name: "read_file", input: { file_path: join(folder, "note.txt") } }),
    setUp: (base) => ({
      command: [installed(".bin/gemini"), "-m", "client-model", "-p", PROMPT],
      env: { GOOGLE_GEMINI_BASE_URL: base, GEMINI_API_KEY: "x", GEMINI_CLI_TRUST_WORKSPACE: "true" },
      files: {
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
          tools: { useRipgrep: false },
        }),
      },
    }),
  },
};

/** A new folder with `note.txt` in `project`, and an empty `home`. */
export function workspace() {
  const root = mkdtempSync(join(tmpdir(), "deltafold-agent-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [home, project, temp] = ["home", "project", "temp"].map((name) => join(root, name));
  for (const folder of [home, project, temp]) mkdirSync(folder);
  writeFileSync(join(project, "note.txt"), NOTE);
  return { home, project, temp };
}

export async function runAgent({ command: [program, ...args], env, files = {} }, { home, project, temp }) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  // Any other address goes to this proxy, which drops the connection.
  const deadEnd = await serve((request) => request.destroy());
  const proxies = { HTTP_PROXY: deadEnd, HTTPS_PROXY: deadEnd, NO_PROXY: "127.0.0.1", NODE_USE_ENV_PROXY: "1" };
  const options = {
    cwd: project,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: temp, ...proxies, ...env },
    timeout: 100_000,
  };
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
    execFile(program, args, options, done).stdin.end();
  });
}
