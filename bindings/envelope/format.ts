// The envelope: what a client's wire has no place for, as one string that the client sends back. Clients store their
// conversations, so every version that was ever written must stay readable. docs/formats.md describes version 1.
import { ENVELOPE_MARKER } from "../codec/answer/envelope-marker.js";
import type { ParseBudget } from "../codec/request/parse-budget.js";
import type { Reasoning } from "../model/content.js";
import type { ProviderCallId } from "../model/provider-call-id.js";
import type { Wire } from "../model/wire.js";
import { fromBase64, standardBase64, toBase64 } from "../util/base64.js";
import { type JsonObject, parseJson } from "../util/json.js";
import { decodeUtf8, encodeUtf8 } from "../util/utf8.js";
import { isContents } from "./validate.js";

/** One part of a turn, less what the client itself has of it. */
export type TurnEntry =
  | { type: "text"; length: number; additionalParams?: JsonObject }
  | ({ type: "reasoning" } & Reasoning)
  /** Reasoning that travels in an earlier envelope of the same turn. */
  | { type: "carried"; checksum: string }
  | {
      type: "tool-call";
      id: string;
      /** The id that the client was given, if it is another. */
      clientId?: string;
      provider?: ProviderCallId;
      signature?: string;
      additionalParams?: JsonObject;
    };

export interface TurnLayout {
  parts: TurnEntry[];
  unknown?: { position: number; kind: string }[];
  nativeFinishReason?: string;
  /** Present if the provider said that it did not store the response. */
  store?: false;
}

/** The issuer, and one of three things: a reasoning part, the layout of the whole turn, or a signature. */
export interface EnvelopeContents {
  wire: Wire;
  provider: string;
  model?: string;
  /** The model that was asked for, if the answer named another. */
  alias?: string;
  reasoning?: Reasoning;
  turn?: TurnLayout;
  /** On the issuer's own wire: the signature or encrypted data in whose place the envelope stands. */
  signature?: string;
}

// The marker with its version, and the checksum, are eight base64 characters each. So the whole envelope is base64,
// and survives a client that holds it as bytes.
const HEADER = `${ENVELOPE_MARKER}01`;
const PAYLOAD_START = 16;
const MAX_DEPTH = 128;
const MAX_LENGTH = 16 * 2 ** 20;

/** FNV-1a with 32 bits, in hexadecimal. */
function checksum(bytes: Uint8Array): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function checksumOf(envelope: string): string {
  return envelope.slice(HEADER.length, PAYLOAD_START);
}

/** Unless `padded`, it has only letters, digits, `-` and `_`, which every client keeps in an id. */
export function encodeEnvelope(contents: EnvelopeContents, padded: boolean): string {
  const bytes = encodeUtf8(JSON.stringify(contents));
  const base64 = toBase64(bytes);
  const payload = padded ? base64 : base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return HEADER + checksum(bytes) + payload;
}

/** The contents, or else the end of a sentence that says why there are none. An envelope is client input. */
export function decodeEnvelope(envelope: string, budget: ParseBudget): EnvelopeContents | string {
  if (envelope.length > MAX_LENGTH) return "is over 16 MiB";
  if (!envelope.startsWith(HEADER)) return "is of an unknown version";
  const bytes = fromBase64(standardBase64(envelope.slice(PAYLOAD_START)));
  const json = bytes && checksum(bytes) === checksumOf(envelope) ? decodeUtf8(bytes) : "";
  const contents = budget.admits(json, MAX_DEPTH) ? parseJson(json) : undefined;
  return isContents(contents) ? (contents as unknown as EnvelopeContents) : "is damaged";
}
