import { CacheMarks } from "../codec/request/cache-marks.js";
import { CallIds } from "../codec/request/call-ids.js";
import { turnFault } from "../codec/request/check-turn.js";
import { type Scope, TurnContext } from "../codec/request/context.js";
import { History, hasCompletion, isIssuer } from "../codec/request/history.js";
import type { ReplayChange, RequestChange } from "../model/request.js";
import type { RequestTurn, Turn } from "../model/turn.js";
import type { Wire } from "../model/wire.js";
import { decodeBinaryMembers } from "../wires/bedrock/bytes.js";
import type { BedrockMessage, BedrockRequestMessage } from "../wires/bedrock/schema.js";
import { hostProfile } from "../wires/hosts.js";
import { type RequestMessage, type WireMessage, WRITERS } from "./registry.js";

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

type WithBytes = ReplayOptions<"bedrock"> & { /** Binary members are bytes, as the AWS SDK takes them. */ bytes: true };
type Replayed<Message> = { messages: Message[]; changes: ReplayChange[] };

/** Writes turns, from any wire, as the messages of a request. Throws a `TypeError` that names a bad turn. */
export function replay(turns: readonly Turn[], options: WithBytes): Replayed<BedrockMessage<Uint8Array>>;
export function replay(turns: readonly RequestTurn[], options: WithBytes): Replayed<BedrockRequestMessage<Uint8Array>>;
export function replay<W extends Wire>(turns: readonly Turn[], options: ReplayOptions<W>): Replay<W>;
export function replay<W extends Wire>(
  turns: readonly RequestTurn[],
  options: ReplayOptions<W>,
): Replayed<RequestMessage[W]>;
// `ReturnType<typeof replay>` and `Parameters<typeof replay>` see the last signature.
export function replay<W extends Wire>(turns: readonly Turn[], options: ReplayOptions<W>): Replay<W>;
export function replay(turns: readonly RequestTurn[], options: ReplayOptions & { bytes?: boolean }): Replayed<unknown> {
  if (!Object.hasOwn(WRITERS, options?.wire)) {
    throw new TypeError(`wire must be one of ${Object.keys(WRITERS).join(", ")}, got ${JSON.stringify(options?.wire)}`);
  }
  if (!Array.isArray(turns)) throw new TypeError("turns must be an array");
  const error = (message: string): Error => new TypeError(message);
  const scope: Scope = {
    wire: options.wire,
    changes: [],
    ids: new CallIds(),
    marks: new CacheMarks(),
    isFresh: false,
    error,
  };
  const messages = writeTurns(turns, options, scope);
  if (options.wire === "bedrock" && options.bytes) decodeBinaryMembers(messages, error);
  return { messages, changes: scope.changes.map((change) => asReplayChange(change, turns.length - 1)) };
}

/** `ReplayChange` has no word for media or for cache marks, which concern the conversation as a whole. */
function asReplayChange({ turn, kind, what, message }: RequestChange, lastTurn: number): ReplayChange {
  const word = what === "media" ? "item" : what === "setting" || what === "tool" ? "metadata" : what;
  return { turn: turn ?? lastTurn, kind, what: word, message };
}

function writeTurns<W extends Wire>(
  turns: readonly RequestTurn[],
  options: ReplayOptions<W>,
  scope: Scope,
): RequestMessage[W][] {
  const { wire, provider, model } = options;
  const history = new History(WRITERS[wire]);
  const contextFor = (index?: number, label?: string, name?: string): TurnContext =>
    new TurnContext(index, scope, hostProfile(wire, label, name), name);
  // With no `provider` given, the target is taken to be the host of the latest turn on its wire.
  let host = provider;
  for (const [index, turn] of turns.entries()) {
    const isBlank = turn?.role === "user" && "text" in turn && turn.text?.trim?.() === "";
    const fault = turnFault(turn) ?? (isBlank ? "the text is blank, which providers reject" : undefined);
    if (fault) throw scope.error(`turns[${index}]: ${fault}`);
    if (!hasCompletion(turn)) {
      history.add(turn, contextFor(index, host, model));
      continue;
    }
    const { completion, results } = turn;
    const toIssuer = isIssuer(completion, options);
    host = provider ?? (toIssuer ? completion.provider : undefined);
    const context = contextFor(index, host, model ?? (toIssuer ? completion.model : undefined));
    history.add(turn, context, toIssuer, results === undefined && index === turns.length - 1);
  }
  scope.marks.placeAll(contextFor(undefined, host, model));
  return history.messages;
}
