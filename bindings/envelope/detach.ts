import { isEnvelope, splitCallId } from "../codec/answer/envelope-marker.js";
import { without } from "../codec/answer/request-cleaner.js";
import type { AssistantContent } from "../model/content.js";
import type { Lazy } from "../util/text.js";

/** A part of a turn as a client sent it. Its text and its arguments may be ranges. */
export type ClientPart = Lazy<AssistantContent>;

/** `part` is absent where the part only carried the envelope, or is the client's copy of what the envelope holds. */
export interface Detached {
  part?: ClientPart;
  envelope?: string;
}

/** Separates a part from the envelope that rides on it, in whichever field the client's wire has for one. */
export function detach(part: ClientPart): Detached {
  switch (part.type) {
    case "reasoning": {
      const opaque = part.content.map((piece) =>
        "data" in piece ? piece.data : piece.type === "text" && piece.signature,
      );
      const envelope = opaque.find(isEnvelope);
      return envelope ? { envelope } : { part };
    }
    case "text": {
      const { additionalParams: params, text } = part;
      const envelope = params?.signature;
      if (!params || !isEnvelope(envelope)) return { part };
      return text === ""
        ? { envelope }
        : { part: { ...part, additionalParams: without(params, "signature") }, envelope };
    }
    case "tool-call": {
      const { signature, provider } = part;
      if (isEnvelope(signature)) return { part: { ...part, signature: undefined }, envelope: signature };
      const { id, envelope } = splitCallId(provider?.callId ?? "");
      return envelope ? { part: { ...part, provider: { callId: id } }, envelope } : { part };
    }
  }
}
