import { RequestError } from "../../model/request-error.js";
import type { JsonObject } from "../../util/json.js";
import type { Draft } from "./draft.js";

/** Writes a whole request for one wire. A member of the body that is `undefined` is left out afterwards. */
export interface RequestWriter<Body> {
  /** What follows the host's path prefix. */
  route(draft: Draft): string;
  /** What the wire needs besides a content type and a key. */
  headers?: Record<string, string>;
  body(draft: Draft): Body;
}

/**
 * For a request that stays on its wire: gives the members of `body` to replace because the host demands it, with
 * `undefined` for those to take out.
 */
export type PassThrough = (body: JsonObject, draft: Draft) => Record<string, unknown>;

/** What `write` gives, if it reported a change. Otherwise the client's own spelling can stay. */
export function ifChanged<T>({ changes }: Draft, write: () => T): T | undefined {
  const before = changes.length;
  const written = write();
  return changes.length > before ? written : undefined;
}

/** The object, or `undefined` if all its members are. */
export function unlessEmpty<T extends object>(members: T): T | undefined {
  let kept: Partial<T> | undefined;
  for (const name in members) {
    if (members[name] === undefined) continue;
    kept ??= {};
    kept[name] = members[name];
  }
  return kept as T | undefined;
}

export function ifAny<T>(elements: T[]): T[] | undefined {
  return elements.length > 0 ? elements : undefined;
}

/** A model's name as one segment of a path. No name can add a segment, a query or a fragment, or step out of its own. */
export function pathSegment(model: string): string {
  // A URL parser takes `..` for a step up, and `%2E%2E` too.
  if (/^\.{0,2}$/.test(model) || !model.isWellFormed())
    throw new RequestError(`model: ${JSON.stringify(model)} is not a model's name`);
  return encodeURIComponent(model);
}
