import type { Origin } from "../codec/answer/answer.js";
import type { Sealer } from "../envelope/seal.js";
import type { ToolAlias } from "../model/request.js";

/** What an exchange knows of its client. A plain transcoder knows none of it. */
export interface ClientView {
  /** The model that the client asked for. */
  readonly model: string | undefined;
  /** The ids of the calls that are already in its conversation. */
  readonly usedCallIds: ReadonlySet<string>;
  /** Absent if the client gets no envelopes. */
  readonly sealer: Sealer | undefined;
  /** By the name that the upstream was given: each tool that it got under another name or in another form. */
  readonly aliases: ReadonlyMap<string, ToolAlias>;
}

/**
 * Claude Code drops a turn's thinking if it names another model than was asked for, and merges turns that share an id.
 * So the client of an exchange gets its own model's name, and a new id.
 */
export function originFor(client: ClientView | undefined, upstream: Origin): Origin {
  if (!client) return upstream;
  return { model: client.model ?? upstream.model, messageId: "", responseId: "", usage: upstream.usage };
}
