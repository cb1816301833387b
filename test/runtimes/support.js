import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { serve } from "../support/loopback.js";
import { run } from "../support/run.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const tool = (name) => join(import.meta.dirname, "node_modules/.bin", name);

/** The output of a program that must succeed. */
export async function outputOf(program, args, cwd) {
  const { code, stdout, stderr } = await run(program, args, {
    cwd,
    env: { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" },
  });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

export function serveFolder(folder, headers = {}) {
  return serve(async ({ url }, response) => {
    const { pathname } = new URL(url, "http://127.0.0.1");
    const body = await readFile(join(folder, pathname)).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(pathname)] ?? "text/plain", ...headers })
      .end(body);
  });
}

export async function openPage(options = {}) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Put chromium on PATH, or set CHROMIUM to a browser");
  const browser = await chromium.launch({ executablePath, args: QUIET });
  onTestFinished(() => browser.close());
  return browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
}
