import { Draft } from "../codec/request/draft.js";
import { withNative } from "../codec/request/native.js";
import type { ModelRequest, RequestChange, Target, ToolAlias } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import type { Wire } from "../model/wire.js";
import { compact } from "../util/json.js";
import type { Lazy } from "../util/text.js";
import { decodeBinaryMembers } from "../wires/bedrock/bytes.js";
import type { BedrockBody } from "../wires/bedrock/schema.js";
import { hostProfile } from "../wires/hosts.js";
import { checkRequest } from "./check-request.js";
import { type WireBody, WRITERS } from "./writers.js";

export interface WrittenRequest<Body = WireBody[Wire]> {
  /** From the provider's origin, such as `/v1/messages`. */
  path: string;
  /** All that the wire needs besides a key. */
  headers: Record<string, string>;
  body: Body;
  changes: RequestChange[];
  /** By the name that was sent, which is the name that the model will call. Tools that went as they were have no entry. */
  aliases: Map<string, ToolAlias>;
}

export function openDraft(request: Lazy<ModelRequest>, target: Target, isFresh: boolean): Draft {
  if (!Object.hasOwn(WRITERS, target?.wire)) {
    throw new TypeError(`wire must be one of ${Object.keys(WRITERS).join(", ")}, got ${JSON.stringify(target?.wire)}`);
  }
  if (typeof (target.model ?? "") !== "string") throw new TypeError(`model must be a string, got ${target.model}`);
  const profile = hostProfile(target.wire, target.provider, target.model ?? request.model);
  return new Draft(request, target, target.host ? { ...profile, ...compact(target.host) } : profile, isFresh);
}

export function addressOf(draft: Draft): Pick<WrittenRequest, "path" | "headers"> {
  const { route, headers } = WRITERS[draft.target.wire];
  return { path: draft.host.pathPrefix + route(draft), headers: { "content-type": "application/json", ...headers } };
}

export function writeDraft(draft: Draft): WrittenRequest {
  const { path, headers } = addressOf(draft);
  const written = WRITERS[draft.target.wire].body(draft);
  draft.context.scope.marks.placeAll(draft.context);
  const changes = draft.request.changes?.length ? [...draft.request.changes, ...draft.changes] : draft.changes;
  return { path, headers, body: withNative(compact(written), draft.members), changes, aliases: draft.names.aliases };
}

/** Writes a request for one provider. Throws a `RequestError` if it is bad, or would mean something else there. */
export function writeRequest(
  request: ModelRequest,
  target: Target<"bedrock"> & { /** Binary members are bytes, as the AWS SDK takes them. */ bytes: true },
): WrittenRequest<BedrockBody<Uint8Array>>;
export function writeRequest<W extends Wire>(request: ModelRequest, target: Target<W>): WrittenRequest<WireBody[W]>;
export function writeRequest(request: ModelRequest, target: Target & { bytes?: boolean }): WrittenRequest<unknown> {
  const written = writeDraft(openDraft(checkRequest(request), target, false));
  if (target.wire === "bedrock" && target.bytes) {
    decodeBinaryMembers((written.body as BedrockBody).messages, (message) => new RequestError(message));
  }
  return written;
}
