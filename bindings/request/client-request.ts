import { hasCompletion } from "../codec/request/history.js";
import type { ClientWire, ModelRequest, Report, RequestChange, Target } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import { isObject, type JsonObject } from "../util/json.js";
import { type Lazy, withRanges } from "../util/text.js";
import { type ClientEndpoint, checkClientWire, endpointOf } from "../wires/clients.js";
import { limitsOf, type OpenBody, openBody } from "./open-body.js";
import { passBody, takesTools } from "./pass-through.js";
import { readBody } from "./read.js";
import type { ClientRequestOptions, TranslatedRequest, TranslationHooks } from "./translation.js";
import { addressOf, openDraft, writeDraft } from "./write.js";

function routeFor({ path, wire }: ClientRequestOptions = {}): ClientEndpoint {
  if (path !== undefined && typeof path !== "string")
    throw new TypeError("path must be a string, such as a URL's pathname");
  const route = path === undefined ? undefined : endpointOf(path);
  if (wire !== undefined) {
    checkClientWire(wire);
    return route?.wire === wire ? route : { wire };
  }
  if (path === undefined) throw new TypeError("A request needs its path or its wire");
  if (!route)
    throw new RequestError(`No model is served at ${JSON.stringify(path.split("?", 1)[0]?.slice(0, 200))}`, 404);
  return route;
}

/** A client's request, read once and written for any number of targets. It holds the caller's bytes, uncopied. */
export class ClientRequest {
  readonly wire: ClientWire;
  readonly model: string | undefined;
  readonly stream: boolean;
  /** Whether a Chat client asked for usage at the end of its stream. */
  readonly includeUsage: boolean;
  readonly engine: "wasm" | "ts";
  private readonly route: ClientEndpoint;
  private readonly maxValues: number;
  private readonly body: OpenBody;
  private readonly read: ReturnType<typeof readBody>;

  constructor(bytes: Uint8Array, options: ClientRequestOptions) {
    this.route = routeFor(options);
    const limits = limitsOf(options);
    this.maxValues = limits.values;
    this.body = openBody(bytes, options.engine, limits);
    const { value, ranges, engine } = this.body;
    this.read = withRanges(ranges, () => readBody(value, this.route, this.maxValues));
    const { request } = this.read;
    const { stream_options: streamOptions } = value as JsonObject;
    this.wire = this.route.wire;
    this.model = request.model;
    this.stream = request.stream === true;
    this.includeUsage = isObject(streamOptions) && streamOptions.include_usage === true;
    this.engine = engine;
  }

  translate(target: Target, hooks: TranslationHooks = {}): TranslatedRequest {
    return withRanges(this.body.ranges, () => {
      const passes = target?.wire === this.wire && takesTools(openDraft(this.read.request, target, true));
      return passes ? this.pass(target, hooks) : this.rewrite(target, hooks);
    });
  }

  private pass(target: Target, { cleanBody }: TranslationHooks): TranslatedRequest {
    const given = this.body.value as JsonObject;
    const cleaning: RequestChange[] = [];
    const clean = cleanBody?.(given, (kind, what, message) => cleaning.push({ kind, what, message })) ?? given;
    const { request, rounded } = clean === given ? this.read : readBody(clean, this.route, this.maxValues);
    const draft = openDraft(request, target, true);
    const address = addressOf(draft);
    const value = passBody(clean, this.wire, draft);
    const body = value === given ? this.body.copy() : this.body.serialize(value);
    const changes = [...cleaning, ...draft.changes, ...(value === given ? [] : rounded)];
    return { ...address, body, changes, aliases: new Map(), model: draft.model, stream: draft.stream, passed: true };
  }

  private rewrite(target: Target, { restoreTurn }: TranslationHooks): TranslatedRequest {
    const draft = openDraft(restoreTurn ? restored(this.read.request, restoreTurn) : this.read.request, target, true);
    const { path, headers, body, changes, aliases } = writeDraft(draft);
    return {
      path,
      headers,
      body: this.body.serialize(body),
      changes,
      aliases,
      model: draft.model,
      stream: draft.stream,
      passed: false,
    };
  }
}

function restored(
  request: Lazy<ModelRequest>,
  restoreTurn: NonNullable<TranslationHooks["restoreTurn"]>,
): Lazy<ModelRequest> {
  const changes = [...(request.changes ?? [])];
  let turn = 0;
  const report: Report = (kind, what, message) => changes.push({ turn, kind, what, message });
  const turns = request.turns.map((given, index) => {
    turn = index;
    return hasCompletion(given) ? restoreTurn(given, report) : given;
  });
  return { ...request, turns, changes };
}
