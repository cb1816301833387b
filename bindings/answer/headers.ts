/** A `Headers`, or the record with lower-case names that `node:http` gives. */
export type HeaderSource = Pick<Headers, "get" | "keys"> | Readonly<Record<string, string | string[] | undefined>>;

/** The status and headers of an upstream's response. */
export interface UpstreamHead {
  readonly status: number;
  readonly headers: HeaderSource;
}

/** The same, as an `IncomingMessage` of `node:http` has them. */
export interface NodeUpstreamHead {
  readonly statusCode?: number | undefined;
  readonly headers: HeaderSource;
}

/** Others describe the connection, an encoding that `fetch` has undone, or the gateway's own account. */
const OWN_WIRE_HEADER = /^((x-)?request-id|(x|anthropic)-ratelimit-.*)$/;

function isHeaders(source: HeaderSource): source is Pick<Headers, "get" | "keys"> {
  return typeof source.get === "function";
}

export function headerOf(source: HeaderSource, name: string): string | null {
  return isHeaders(source) ? source.get(name) : (source[name]?.toString() ?? null);
}

export function pickHeaders(source: HeaderSource | undefined, names: readonly string[]): Record<string, string> {
  const picked: Record<string, string> = {};
  for (const name of names) {
    const value = source && headerOf(source, name);
    if (value) picked[name] = value;
  }
  return picked;
}

/** The upstream's headers that the client gets. */
export function passedHeaders(source: HeaderSource, isOwnWire: boolean): Record<string, string> {
  const names = !isOwnWire ? [] : isHeaders(source) ? [...source.keys()] : Object.keys(source);
  return pickHeaders(source, ["x-should-retry", ...names.filter((name) => OWN_WIRE_HEADER.test(name))]);
}

export function toUpstreamHead(given: UpstreamHead | NodeUpstreamHead): UpstreamHead {
  return { status: "status" in given ? given.status : (given.statusCode ?? 0), headers: given.headers };
}
