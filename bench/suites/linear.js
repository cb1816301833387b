import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { round } from "../lib/measure.js";

export const title = "Large inputs in 1 KiB chunks, against a tenth of their size";

const SIZES = {
  "bytes in one frame": 50_000_000,
  "one-character argument deltas": 200_000,
  calls: 10_000,
  parts: 10_000,
};
const SCRIPT = fileURLToPath(new URL("../scale/large-input.js", import.meta.url));

export function* rows() {
  for (const [name, size] of Object.entries(SIZES)) {
    for (const engine of ["wasm", "ts"]) {
      const [tenth, whole] = [size / 10, size].map((each) =>
        JSON.parse(execFileSync(process.execPath, ["--expose-gc", SCRIPT, JSON.stringify([name, each, engine])])),
      );
      yield {
        input: `${size.toLocaleString("en")} ${name}`,
        engine,
        ms: round(whole.milliseconds),
        "time ratio": round(whole.milliseconds / tenth.milliseconds),
        "MB held": round(whole.bytes / 1e6),
        "MB held at a tenth": round(tenth.bytes / 1e6),
      };
    }
  }
}
