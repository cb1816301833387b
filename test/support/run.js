import { execFile } from "node:child_process";

/** Runs a program to its end, whatever its exit code. */
export function run(program, args, { input, env, cwd } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, timeout: 240_000, maxBuffer: 2 ** 26 };
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    // A program may exit without reading its input.
    child.stdin.on("error", () => {}).end(input);
  });
}

export const runNode = (args, options) => run(process.execPath, args, options);
