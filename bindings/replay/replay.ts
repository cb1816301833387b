import type { Turn } from "../types/turn.js";
import type { Wire } from "../types/wire.js";
import { AssistantTurn } from "./assistant-turn.js";
import { CallIds } from "./call-ids.js";
import { checkTurn } from "./check.js";
import { type ReplayChange, TurnContext } from "./context.js";
import type { BedrockMessage } from "./wires/bedrock.js";
import { withBytes } from "./wires/bedrock-bytes.js";
import { type WireMessage, WRITERS } from "./wires/registry.js";

export interface ReplayOptions<W extends Wire = Wire> {
  wire: W;
  /** The target's label, as given to the decoder. Without one, every turn of the same wire counts as at home. */
  provider?: string;
  /** The target model, for wires that bind reasoning or the form of an id to it. */
  model?: string;
}

export interface Replay<W extends Wire> {
  /** The wire's `messages`, `input` or `contents`. */
  messages: WireMessage[W][];
  changes: ReplayChange[];
}

/** Writes turns, from any wire, as the messages of a request. Throws a `TypeError` that names a bad turn. */
export function replay(
  turns: readonly Turn[],
  options: ReplayOptions<"bedrock"> & { /** Binary members are bytes, as the AWS SDK takes them. */ bytes: true },
): { messages: BedrockMessage<Uint8Array>[]; changes: ReplayChange[] };
export function replay<W extends Wire>(turns: readonly Turn[], options: ReplayOptions<W>): Replay<W>;
export function replay(
  turns: readonly Turn[],
  options: ReplayOptions & { bytes?: boolean },
): { messages: unknown[]; changes: ReplayChange[] } {
  if (options?.wire !== "bedrock" || !options.bytes) return writeTurns(turns, options);
  const { messages, changes } = writeTurns(turns, { ...options, wire: options.wire });
  return { messages: withBytes(messages), changes };
}

function writeTurns<W extends Wire>(turns: readonly Turn[], options: ReplayOptions<W>): Replay<W> {
  if (!Object.hasOwn(WRITERS, options?.wire)) {
    throw new TypeError(`wire must be one of ${Object.keys(WRITERS).join(", ")}, got ${JSON.stringify(options?.wire)}`);
  }
  if (!Array.isArray(turns)) throw new TypeError("turns must be an array");
  const { wire, provider, model } = options;
  const writer = WRITERS[wire];
  const result: Replay<W> = { messages: [], changes: [] };
  const ids = new CallIds();
  const append = (message: WireMessage[W], context: TurnContext): void => {
    if (writer.append) writer.append(result.messages, message, context);
    else result.messages.push(message);
  };
  let host = provider;
  for (const [index, turn] of (turns as readonly Turn[]).entries()) {
    checkTurn(turn, index);
    if (turn.role === "user") {
      append(writer.user(turn.text), new TurnContext(index, result.changes, host, model));
      continue;
    }
    const { completion, results } = turn;
    const home = completion.wire === wire && (provider === undefined || provider === completion.provider);
    host = provider ?? (home ? completion.provider : undefined);
    const context = new TurnContext(index, result.changes, host, model ?? (home ? completion.model : undefined));
    const awaitsResults = results === undefined && index === turns.length - 1;
    const written = writer.assistant(new AssistantTurn(turn, context, { home, awaitsResults, ids }));
    if (written.length === 0) context.note("dropped", "turn", "The turn has nothing that the target takes");
    for (const message of written) append(message, context);
  }
  return result;
}
