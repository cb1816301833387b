import { ChangeList } from "../codec/request/change-list.js";
import type { ModelRequest, RequestChange, Target, ToolAlias } from "../model/request.js";
import type { Wire } from "../model/wire.js";
import { compact } from "../util/json.js";
import { Ranges } from "../util/text.js";
import { decodeBinaryMembers } from "../wires/bedrock/bytes.js";
import type { BedrockBody } from "../wires/bedrock/schema.js";
import { checkRequest } from "./stored/check-request.js";
import { fromStored } from "./stored/from-stored.js";
import { contextFor, translate } from "./translate.js";
import type { WireBody } from "./writers.js";

export interface WrittenRequest<Body = WireBody[Wire]> {
  /** From the provider's origin, such as `/v1/messages`. */
  path: string;
  /** Present if the target has an `origin`. */
  url?: string;
  /** All that the wire needs, with the target's `key` if it has one. */
  headers: Record<string, string>;
  body: Body;
  /** All that was dropped, rewritten or filled in. Past 1,000 entries, the last counts the rest. */
  changes: RequestChange[];
  /** By the name that was sent, which is the name that the model will call. Tools that went as they were have no entry. */
  aliases: Map<string, ToolAlias>;
}

/** Writes a request for one provider. Throws a `RequestError` if it is bad, or would mean something else there. */
export function writeRequest(
  request: ModelRequest,
  target: Target<"bedrock"> & { /** Binary members are bytes, as the AWS SDK takes them. */ bytes: true },
): WrittenRequest<BedrockBody<Uint8Array>>;
export function writeRequest<W extends Wire>(
  request: ModelRequest,
  target: Target<W> & { origin: string },
): WrittenRequest<WireBody[W]> & { url: string };
export function writeRequest<W extends Wire>(request: ModelRequest, target: Target<W>): WrittenRequest<WireBody[W]>;
export function writeRequest(given: ModelRequest, target: Target & { bytes?: boolean }): WrittenRequest<unknown> {
  const checked = checkRequest(given);
  const request = fromStored(checked);
  const changes = new ChangeList();
  changes.addAll(checked.changes ?? []);
  const context = contextFor(request, target, {
    ranges: new Ranges(),
    changes,
    provider: undefined,
    hasEnvelopes: false,
  });
  const { address, body, aliases } = translate(request, target, context);
  if (target.wire === "bedrock" && target.bytes) decodeBinaryMembers(body.messages as unknown[], context.fitting.error);
  return compact({ ...address, body: compact(body), changes: changes.toArray(), aliases });
}
