// How a request that stays on its wire keeps what no rule touched. A writer spells a node as it was read and as it is
// now, and only the difference is applied to the client's own JSON.
import { type Field, isObject, type JsonObject, type JsonValue, setMember } from "../../util/json.js";
import type { Source } from "./neutral.js";

/** Members that say in another way what a written member says, and so must go when that one changes. */
const OTHER_SPELLINGS = new Map([
  ["parametersJsonSchema", ["parameters"]],
  ["responseJsonSchema", ["responseSchema"]],
  ["responseMimeType", ["responseFormat"]],
  ["arguments", ["parsed_arguments"]],
  ["content", ["parsed"]],
  ["text", ["parsed"]],
]);
const NO_MEMBERS: JsonObject = {};

export function sourced<Node extends { source?: Source | undefined }>(node: Node, value: JsonValue): Node {
  node.source = { value, node };
  return node;
}

/** The node as it was read, before any edit or rule. */
export function asRead<Node extends { source?: Source | undefined }>(node: Node): Node {
  return (node.source?.node ?? node) as Node;
}

export function isEqual(first: Field, second: Field): boolean {
  if (first === second) return true;
  if (Array.isArray(first)) {
    return (
      Array.isArray(second) && first.length === second.length && first.every((each, at) => isEqual(each, second[at]))
    );
  }
  if (!isObject(first) || !isObject(second)) return false;
  for (const key in first) if (!isEqual(first[key], second[key])) return false;
  for (const key in second) if (second[key] !== undefined && !Object.hasOwn(first, key)) return false;
  return true;
}

/** Gemini's clients may write any member in snake case. */
export function keyIn(source: JsonObject, key: string): string {
  if (Object.hasOwn(source, key)) return key;
  const snake = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.hasOwn(source, snake) ? snake : key;
}

/** `source` with the changes that lead from `before` to `after`. It is `source` itself if there are none. */
export function patch(source: Field, before: Field, after: Field): Field {
  if (isEqual(before, after)) return source;
  // A group of settings that comes or goes may have members in the source that no writer spells.
  const from = before ?? NO_MEMBERS;
  const to = after ?? NO_MEMBERS;
  if (!isObject(source) || !isObject(from) || !isObject(to) || from.type !== to.type) return after;
  const patched = { ...source };
  for (const key in { ...from, ...to }) {
    const [was, is] = [from, to].map((side) => (Object.hasOwn(side, key) ? side[key] : undefined));
    if (isEqual(was, is)) continue;
    const own = keyIn(source, key);
    const value = patch(Object.hasOwn(source, own) ? source[own] : undefined, was, is);
    if (value === undefined) delete patched[own];
    else setMember(patched, own, value);
    for (const other of OTHER_SPELLINGS.get(key) ?? []) delete patched[keyIn(source, other)];
  }
  return after === undefined && Object.keys(patched).length === 0 ? undefined : patched;
}
