// The host's half of `assembly/paths.ts`.
import * as abi from "../../../assembly/abi.js";
import type { DeltaPaths, PrunableFrames } from "../fast-path.js";
import type { Memory } from "./memory.js";

type Paths = DeltaPaths | PrunableFrames;

const tables = new WeakMap<Paths, Int32Array>();

function hashPath(path: string): number {
  let hash = abi.PATH_SEED;
  for (const character of `.${path}`) hash = Math.imul(hash ^ character.charCodeAt(0), abi.PATH_PRIME);
  return hash;
}

/** A path's first entry counts, so fragments come before the pinned paths that they may be among. */
function rolesOf(paths: Paths): [role: number, paths: readonly string[]][] {
  if ("events" in paths)
    return [
      [abi.EVENT, paths.events],
      [abi.PRUNED, paths.pruned],
      [abi.KEPT, paths.kept],
    ];
  const { fragment, pinned, totals = [], counter } = paths;
  return [
    [abi.FRAGMENT, fragment],
    [abi.PINNED, pinned],
    [abi.TOTAL, totals],
    [abi.COUNTER, counter ? [counter] : []],
  ];
}

export function writePaths(memory: Memory, paths: Paths): void {
  let table = tables.get(paths);
  if (!table) {
    const words = [...rolesOf(paths).flatMap(([role, list]) => list.flatMap((path) => [hashPath(path), role])), 0, 0];
    // A table longer than its region makes `set` throw, instead of overwriting what follows.
    table = new Int32Array(abi.MAX_PATHS * 2).subarray(0, words.length);
    table.set(words);
    tables.set(paths, table);
  }
  memory.words.set(table, abi.PATHS >> 2);
}
