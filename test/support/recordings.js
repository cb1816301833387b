import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const BODY = /\.(sse|ndjson|bin)$/;

/** Recorded provider traffic is third-party data, and is not part of the project. Tests that need it skip without it. */
const RECORDINGS = process.env.DELTAFOLD_RECORDINGS ?? "../shared/corpus";
export const hasRecordings = existsSync(RECORDINGS);

/** Each body under `<folder>/<wire>/`, with its `.expected.json` and `.next.json` where they exist. */
export function loadRecordings(folder = RECORDINGS) {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder, { recursive: true }).filter((name) => BODY.test(name));
  return names.sort().map((name) => {
    const path = join(folder, name);
    const beside = (suffix) => {
      const file = path.replace(BODY, suffix);
      return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
    };
    const bytes = new Uint8Array(readFileSync(path));
    return {
      name,
      wire: basename(dirname(path)),
      bytes,
      expected: beside(".expected.json"),
      next: beside(".next.json"),
    };
  });
}

/** Requests that their hosts refused, each with the host's answer. There are none if the recordings are absent. */
export function loadRefusals() {
  const folder = join(RECORDINGS, "../exchanges/errors");
  if (!existsSync(folder)) return [];
  const read = (file) => JSON.parse(readFileSync(join(folder, file), "utf8"));
  return read("index.json").map((row) => ({ ...row, ...read(row.file), name: row.file }));
}
