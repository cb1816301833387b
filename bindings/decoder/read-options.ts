import type { DecodeOptions } from "../model/options.js";
import { WIRE_NAMES, WIRES } from "./registry.js";

type ResponseHead = NonNullable<DecodeOptions["response"]>;

/** Every header that may hold a request id. A wire's own comes first, since a proxy may add `x-request-id`. */
export const REQUEST_ID_HEADERS = [
  ...new Set(Object.values(WIRES).flatMap((wire) => wire.requestIdHeaders ?? [])),
  "x-request-id",
];
const USED_HEADERS = [...REQUEST_ID_HEADERS, "retry-after", "retry-after-ms", "x-amzn-errortype"];

/** The copy offers only `headers.get`, for the headers that the decoder uses. A real `Headers` is slow to build. */
function copyResponse({ status, headers }: ResponseHead): ResponseHead {
  const values = new Map(USED_HEADERS.map((name) => [name, headers?.get(name)]));
  return { status, headers: { get: (name: string) => values.get(name) ?? null } as Headers };
}

function copyMembers<T>(option: T): T {
  return typeof option === "object" && option !== null ? { ...option } : option;
}

/**
 * Checks the caller's options, and reads each once into plain data. A getter or `headers.get` is the caller's code
 * and may use another decoder, so it must not run while the shared Wasm instance is in the middle of a chunk.
 */
export function readOptions(given: DecodeOptions & { events?: boolean }): DecodeOptions & { events?: boolean } {
  const { wire, engine, provider, choice, thinkTags, keepUnknown, content, response, limits, events } = given;
  if (wire !== undefined && !WIRE_NAMES.includes(wire)) {
    throw new TypeError(`wire must be one of ${WIRE_NAMES.join(", ")}, got ${JSON.stringify(wire)}`);
  }
  if (choice !== undefined && !(Number.isInteger(choice) && choice >= 0)) {
    throw new RangeError(`choice must be a whole number from 0, got ${choice}`);
  }
  return {
    wire,
    engine,
    provider,
    choice,
    thinkTags: copyMembers(thinkTags),
    keepUnknown,
    content,
    response: response && copyResponse(response),
    // `resolveLimits` reads each limit once, before the engine is opened.
    limits,
    events,
  };
}
