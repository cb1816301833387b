import * as abi from "../../../assembly/abi.js";
import { encodeUtf8Into } from "../../util/utf8.js";
import type { DeltaPaths, Lesson } from "../engine.js";
import type { Lease } from "./pool.js";

const tables = new WeakMap<DeltaPaths, Int32Array>();

function hashPath(path: string): number {
  let hash = abi.PATH_SEED;
  for (const character of `.${path}`) hash = Math.imul(hash ^ character.charCodeAt(0), abi.PATH_PRIME);
  return hash;
}

function tableOf(paths: DeltaPaths): Int32Array {
  let table = tables.get(paths);
  if (!table) {
    // A table longer than its region makes `set` throw, instead of overwriting what follows.
    const words = [
      ...paths.fragment.flatMap((path) => [hashPath(path), abi.FRAGMENT]),
      ...paths.reads.flatMap((path) => [hashPath(path), abi.PINNED]),
    ];
    table = new Int32Array(abi.MAX_PATHS * 2).subarray(0, words.length);
    table.set(words);
    tables.set(paths, table);
  }
  return table;
}

/** Has the engine derive a shape from the frame just read. Returns the shape's slot, or -1 if it declined. */
export function teach({ instance, handle }: Lease, { paths, refusesBrace, parsedLate, echo }: Lesson): number {
  const table = tableOf(paths);
  instance.words.set(table, abi.PATHS >> 2);
  const pathCount = table.length >> 1;
  const options = (refusesBrace ? abi.REFUSES_BRACE : 0) | (parsedLate ? abi.PARSED_LATE : 0);
  if (!echo) return instance.exports.learn(handle, pathCount, options, 0, 0, 0);

  let used = 0;
  const [prefix = -1, infix = -1, suffix = -1] = [echo.prefix, echo.infix, echo.suffix].map((affix) => {
    const length = encodeUtf8Into(affix, instance.span(abi.AFFIXES + used, abi.MAX_AFFIX_BYTES - used));
    used += Math.max(length, 0);
    return length;
  });
  if (Math.min(prefix, infix, suffix) < 0) return -1;
  const echoOptions = options | abi.ECHOED | (echo.numbered ? abi.NUMBERED : 0);
  return instance.exports.learn(handle, pathCount, echoOptions, prefix, infix, suffix);
}
