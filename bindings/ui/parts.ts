import type { ViewPart } from "./view.js";

type Parts = readonly ViewPart[];

/**
 * Where each key stands, so that a message with thousands of calls is not searched for every item. An array hands its
 * map on to those made from it. A map may therefore know keys that an earlier array lacks, but never the reverse.
 */
const indexes = new WeakMap<Parts, Map<string, number>>();

function indexOf(parts: Parts): Map<string, number> {
  let index = indexes.get(parts);
  if (!index) {
    index = new Map(parts.map(({ key }, position) => [key, position]));
    indexes.set(parts, index);
  }
  return index;
}

/** -1 if no part has the key. */
export function positionOf(parts: Parts, key: string): number {
  const position = indexOf(parts).get(key);
  if (position === undefined) return -1;
  return parts[position]?.key === key ? position : parts.findIndex((part) => part.key === key);
}

/** Replaces the part that has the same key. A new part goes last, and ends the text before it. */
export function withPart(parts: Parts, part: ViewPart): Parts {
  const found = positionOf(parts, part.key);
  const next = found < 0 ? parts.concat(part) : parts.with(found, part);
  const last = parts.at(-1);
  if (found < 0 && last?.type === "text" && last.state === "streaming") {
    next[parts.length - 1] = { ...last, state: "done" };
  }
  indexes.set(next, indexOf(parts).set(part.key, found < 0 ? parts.length : found));
  return next;
}

/** For the kinds whose items have no correlator. The part's position is taken only if an earlier part was removed. */
export function unusedKey(parts: Parts, type: "text" | "unknown"): string {
  let number = parts.length;
  while (positionOf(parts, `${type}-${number}`) >= 0) number++;
  return `${type}-${number}`;
}
