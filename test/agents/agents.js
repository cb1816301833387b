// Runs a coding agent with an empty home and a dummy key, and with everything switched off that could leave loopback.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { COMMAND } from "../support/gateway-server.js";
import { serve } from "../support/loopback.js";

export const NOTE = "Water the ferns.";
const installed = (name) => join(import.meta.dirname, "node_modules/.bin", name);

/** For each agent: its wire, a call that reads a file, its command, and what keeps it off the network. */
export const AGENTS = {
  Codex: {
    wire: "openai-responses",
    call: () => ({ name: "exec_command", input: { cmd: "cat note.txt" } }),
    command: [installed("codex"), "exec", "--skip-git-repo-check", "--sandbox", "read-only"],
    files: {
      ".codex/config.toml": `check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
`,
    },
  },
  "Claude Code": {
    wire: "anthropic",
    call: (folder) => ({ name: "Read", input: { file_path: join(folder, "note.txt") } }),
    command: [installed("claude"), "-p"],
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
    },
  },
  "Gemini CLI": {
    wire: "gemini",
    call: (folder) => ({ name: "read_file", input: { file_path: join(folder, "note.txt") } }),
    command: [installed("gemini"), "-p"],
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      ".gemini/settings.json": JSON.stringify({
        // As for a user who has signed in with Google.
        security: { auth: { selectedType: "oauth-personal" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
      }),
    },
  },
};

/** A new folder with `note.txt` in `project`, and an empty `home`. */
export function workspace(note = NOTE) {
  const root = mkdtempSync(join(tmpdir(), "deltafold-agent-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [home, project, temp] = ["home", "project", "temp"].map((name) => join(root, name));
  for (const folder of [home, project, temp]) mkdirSync(folder);
  writeFileSync(join(project, "note.txt"), note);
  return { home, project, temp };
}

/** Runs it through `deltafold run`, on the target `to`, whose host is at `origin`. */
export async function runAgent(
  { command, env, files = {} },
  { to, origin, args = ["What does note.txt say?"] },
  folders,
) {
  const { home, project, temp } = folders;
  const host = /^\w+/.exec(to)[0].toUpperCase();
  const upstream = { [`${host}_BASE_URL`]: origin, [`${host}_API_KEY`]: "dummy" };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  // Any other address goes to this proxy, which drops the connection.
  const deadEnd = await serve((request) => request.destroy());
  const proxies = { HTTP_PROXY: deadEnd, HTTPS_PROXY: deadEnd, NO_PROXY: "127.0.0.1", NODE_USE_ENV_PROXY: "1" };
  const options = {
    cwd: project,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: temp, ...proxies, ...upstream, ...env },
    timeout: 280_000,
  };
  const result = await new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
    execFile(process.execPath, [COMMAND, "run", "--to", to, "--", ...command, ...args], options, done).stdin.end();
  });
  for (const [path, text] of Object.entries(files)) expect(readFileSync(join(home, path), "utf8")).toContain(text);
  return result;
}
