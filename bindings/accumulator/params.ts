import { isObject, type JsonObject, setMember } from "../util/json.js";
import type { PartContext } from "./part.js";

/** Merges deeply: arrays append, and other values replace. */
export function mergeInto(target: JsonObject, source: JsonObject): JsonObject {
  for (const [key, value] of Object.entries(source)) {
    const old = Object.hasOwn(target, key) ? target[key] : undefined;
    if (Array.isArray(old) && Array.isArray(value)) for (const element of value) old.push(element);
    else if (isObject(old) && isObject(value)) mergeInto(old, value);
    else setMember(target, key, value);
  }
  return target;
}

/** A part's metadata with more merged in. */
export function withParams(
  { budget, effects }: PartContext,
  held: JsonObject | undefined,
  more: JsonObject | undefined,
): JsonObject | undefined {
  if (!more || Object.keys(more).length === 0) return held;
  effects.changed();
  if (!budget.keepsContent) return held;
  const admitted = budget.admit(more);
  return held ? mergeInto(held, admitted) : admitted;
}
