import { type Origin, statedOrigin } from "../codec/answer/answer.js";
import type { Asked } from "../codec/answer/own-answers.js";
import type { Sealer, SignatureSealer } from "../envelope/seal.js";

/** What an exchange knows of its client. A plain transcoder knows none of it. */
export interface ClientView extends Asked {
  /** The model that the client asked for. */
  readonly model: string | undefined;
  /** Whether it speaks the upstream's wire. */
  readonly isOwnWire: boolean;
  /** Present if the client gets envelopes and is on another wire than the upstream. */
  readonly sealer: Sealer | undefined;
  /** Present if it gets them and is on the same wire. */
  readonly signatures: SignatureSealer | undefined;
}

/**
 * Claude Code drops a turn's thinking if it names another model than was asked for, and merges turns that share an id.
 * So the client of an exchange gets its own model's name, and a new id. On the upstream's own wire a response keeps its
 * id, by which the client may continue it.
 */
export function originFor(client: ClientView | undefined, upstream: Origin): Origin {
  const { model, responseId, messageId, usage } = upstream;
  if (!client) return statedOrigin(model, responseId, messageId, usage);
  return statedOrigin(client.model ?? model, client.isOwnWire ? responseId : "", "", usage);
}
