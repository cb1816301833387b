import type { HostProfile } from "../../model/host-profile.js";
import type { Report } from "../../model/request.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { head } from "../../util/text.js";
import { ENVELOPE_MARKER, isEnvelope } from "./envelope-marker.js";

/**
 * Takes out of a request that stays on its wire all that a gateway wrote for another upstream. It changes nothing in
 * place, and returns `body` itself if there was nothing. A long string in `body` may be a placeholder for a range.
 */
export type RequestCleaner = (body: JsonObject, report: Report, host: HostProfile) => JsonObject;

export function holdsEnvelope(field: JsonValue | undefined): boolean {
  return typeof field === "string" && isEnvelope(head(field, ENVELOPE_MARKER.length));
}

export function reportEnvelope(report: Report, place: string): void {
  report("dropped", "signature", `The envelope in ${place} goes only to its issuer`);
}

/** `parent` with each object in its list `member` rewritten, or removed by `undefined`. It is copied only if need be. */
export function rewriteList(
  parent: JsonObject,
  member: string,
  rewrite: (element: JsonObject, index: number) => JsonObject | undefined,
): JsonObject {
  const elements = parent[member];
  if (!Array.isArray(elements)) return parent;
  const rewritten = elements.map((element, index) => (isObject(element) ? rewrite(element, index) : element));
  if (rewritten.every((element, index) => element === elements[index])) return parent;
  return { ...parent, [member]: rewritten.filter((element) => element !== undefined) };
}

export function without(source: JsonObject, ...names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(source).filter(([name]) => !names.includes(name)));
}
