// Finds the envelopes that ride on a part, in whichever field the client's wire has for one.
import { isEnvelope, splitCallId } from "../codec/answer/envelope-marker.js";
import type { Part, Piece } from "../codec/request/neutral.js";
import { isObject, type JsonObject, type JsonValue, setMember, unlessEmpty } from "../util/json.js";
import { mapped } from "../util/lists.js";

/** Gives what is to stand in an envelope's place, or nothing to take it out. */
export type Replace = (envelope: string) => string | undefined;

function inJson<Value extends JsonValue | undefined>(value: Value, replace: Replace): Value | undefined {
  if (isEnvelope(value)) return replace(value) as Value;
  if (!isObject(value)) return value;
  const given: JsonObject = value;
  let replaced = given;
  for (const key in given) {
    const member = inJson(given[key], replace);
    if (member === given[key]) continue;
    if (replaced === given) replaced = { ...given };
    if (member === undefined) delete replaced[key];
    else setMember(replaced, key, member);
  }
  return replaced === given ? value : (unlessEmpty(replaced) as Value | undefined);
}

function inPiece(piece: Piece, replace: Replace): Piece | undefined {
  const envelope = "data" in piece ? piece.data : piece.type === "text" && piece.signature;
  if (!isEnvelope(envelope)) return piece;
  const own = replace(envelope);
  if ("data" in piece) return own === undefined ? undefined : { ...piece, data: own };
  return own === undefined ? { type: "text", text: piece.text } : { type: "text", text: piece.text, signature: own };
}

/** The part with its envelopes replaced, which is the part itself if it has none. */
export function withEnvelopes(part: Part, replace: Replace): Part {
  switch (part.type) {
    case "reasoning": {
      const content = mapped(part.content, (piece) => inPiece(piece, replace));
      return content === part.content ? part : { ...part, content };
    }
    case "text": {
      const params = inJson(part.params, replace);
      return params === part.params ? part : { ...part, params };
    }
    case "item": {
      const value = inJson(part.value, replace);
      return value === part.value ? part : { ...part, value };
    }
    case "call": {
      const { id, envelope } = splitCallId(part.id ?? "");
      const signature = inJson(part.signature, replace);
      const params = inJson(part.params, replace);
      if (envelope !== undefined) replace(envelope);
      else if (signature === part.signature && params === part.params) return part;
      return { ...part, id: id || undefined, signature, params };
    }
    default:
      return part;
  }
}
