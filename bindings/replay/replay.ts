import { AssistantTurn } from "../codec/request/assistant-turn.js";
import { CallIds } from "../codec/request/call-ids.js";
import { checkTurn } from "../codec/request/check-turn.js";
import { TurnContext } from "../codec/request/context.js";
import type { HostProfile } from "../model/host-profile.js";
import type { ReplayChange } from "../model/request.js";
import type { Turn } from "../model/turn.js";
import type { Wire } from "../model/wire.js";
import { withBytes } from "../wires/bedrock/bytes.js";
import type { BedrockMessage } from "../wires/bedrock/schema.js";
import { hostProfile } from "../wires/hosts.js";
import { type WireMessage, WRITERS } from "./registry.js";

export interface ReplayOptions<W extends Wire = Wire> {
  wire: W;
  /** The target's label, as given to the decoder. Without one, it counts as the issuer of every turn on its wire. */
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
  const profiles = new Map<string, HostProfile>();
  const contextFor = (index: number, label?: string, name?: string): TurnContext => {
    const key = `${label}\n${name}`;
    const profile = profiles.get(key) ?? hostProfile(wire, label, name);
    profiles.set(key, profile);
    return new TurnContext(index, result.changes, profile, name);
  };
  // With no `provider` given, the target is taken to be the host of the latest turn on its wire.
  let host = provider;
  for (const [index, turn] of (turns as readonly Turn[]).entries()) {
    checkTurn(turn, index);
    if (turn.role === "user") {
      append(writer.user(turn.text), contextFor(index, host, model));
      continue;
    }
    const { completion, results } = turn;
    const toIssuer = completion.wire === wire && (provider === undefined || provider === completion.provider);
    host = provider ?? (toIssuer ? completion.provider : undefined);
    const context = contextFor(index, host, model ?? (toIssuer ? completion.model : undefined));
    const awaitsResults = results === undefined && index === turns.length - 1;
    const written = writer.assistant(new AssistantTurn(turn, context, { toIssuer, awaitsResults, ids }));
    if (written.length === 0) context.report("dropped", "turn", "The turn has nothing that the target takes");
    for (const message of written) append(message, context);
  }
  return result;
}
