import * as abi from "../../../assembly/abi.js";
import { encodeUtf8Into } from "../../util/utf8.js";
import type { DeltaPaths, ShapeSpec } from "../fast-path.js";
import type { Lease } from "./pool.js";

const tables = /* @__PURE__ */ new WeakMap<DeltaPaths, Int32Array>();

function hashPath(path: string): number {
  let hash = abi.PATH_SEED;
  for (const character of `.${path}`) hash = Math.imul(hash ^ character.charCodeAt(0), abi.PATH_PRIME);
  return hash;
}

function tableOf(paths: DeltaPaths): Int32Array {
  let table = tables.get(paths);
  if (!table) {
    const { fragment, pinned, totals = [], counter } = paths;
    const entries = (list: readonly string[], role: number): number[] => list.flatMap((path) => [hashPath(path), role]);
    const words = [
      ...entries(fragment, abi.FRAGMENT),
      ...entries(pinned, abi.PINNED),
      ...entries(totals, abi.TOTAL),
      ...entries(counter ? [counter] : [], abi.COUNTER),
    ];
    // A table longer than its region makes `set` throw, instead of overwriting what follows.
    table = new Int32Array(abi.MAX_PATHS * 2).subarray(0, words.length);
    table.set(words);
    tables.set(paths, table);
  }
  return table;
}

/** Has the engine derive a shape from the frame just read. Returns the shape's slot, or -1 if it declined. */
export function learnShape(
  { instance, handle }: Lease,
  { paths, target, keepsLastMatch, template }: ShapeSpec,
): number {
  const table = tableOf(paths);
  instance.words.set(table, abi.PATHS >> 2);
  const pathCount = table.length >> 1;
  const options = (target.refusesBrace ? abi.REFUSES_BRACE : 0) | (keepsLastMatch ? abi.KEEPS_LAST_MATCH : 0);
  if (!template) return instance.exports.learn(handle, pathCount, options, 0, 0, 0);

  let used = 0;
  const [prefix = -1, infix = -1, suffix = -1] = [template.prefix, template.infix, template.suffix].map((affix) => {
    const length = encodeUtf8Into(affix, instance.span(abi.AFFIXES + used, abi.MAX_AFFIX_BYTES - used));
    used += Math.max(length, 0);
    return length;
  });
  if (Math.min(prefix, infix, suffix) < 0) return -1;
  const withTemplate = options | abi.TRANSCODES | (template.numbered ? abi.NUMBERED : 0);
  return instance.exports.learn(handle, pathCount, withTemplate, prefix, infix, suffix);
}
