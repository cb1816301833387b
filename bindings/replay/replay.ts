import { ChangeList } from "../codec/request/change-list.js";
import { NO_PARTS } from "../codec/request/neutral.js";
import { checkWire, profileOf } from "../hosts/resolve.js";
import type { ReplayChange, RequestChange } from "../model/request.js";
import type { RequestTurn, Turn } from "../model/turn.js";
import type { Wire } from "../model/wire.js";
import { fitMarks } from "../request/fit/cache-marks.js";
import { Context, type Fitting } from "../request/fit/context.js";
import { fitMessages } from "../request/fit/messages.js";
import { turnFault } from "../request/stored/check-turn.js";
import { hasCompletion, messagesOf } from "../request/stored/from-stored.js";
import { type RequestMessage, type WireMessage, writeMessages } from "../request/write-messages.js";
import { Ranges } from "../util/text.js";
import { decodeBinaryMembers } from "../wires/bedrock/bytes.js";
import type { BedrockMessage, BedrockRequestMessage } from "../wires/bedrock/schema.js";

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
  /** All that was dropped, rewritten or filled in. Past 1,000 entries, the last counts the rest. */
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
  checkWire(options?.wire);
  checkTurns(turns);
  const { wire, provider } = options;
  const changes = new ChangeList();
  const error = (message: string): Error => new TypeError(message);
  const fitting = {
    wire,
    provider,
    isAtHome: false,
    keepsSources: false,
    hasEnvelopes: false,
    mayReason: true,
    ranges: new Ranges(),
    changes,
    error,
  };
  const contexts = contextsOf(turns, options, fitting);
  const whole = contexts.at(-1) as Context;
  const last = turns.at(-1);
  const { messages: fitted } = fitMessages({
    messages: messagesOf(turns),
    names: undefined,
    holdsState: false,
    awaitsResults: last !== undefined && hasCompletion(last) && last.results === undefined,
    contextOf: ({ turn }) => contexts[turn as number] as Context,
  });
  const { documentPart, cacheMarks } = whole.profile;
  const marked = fitMarks({ tools: NO_PARTS, instructions: NO_PARTS, messages: fitted }, false, whole);
  const messages = writeMessages(marked.messages, wire, {
    keepsSources: false,
    documentPart,
    takesMarks: cacheMarks !== "none",
    isReplay: true,
  });
  if (wire === "bedrock" && options.bytes) decodeBinaryMembers(messages, error);
  return { messages, changes: changes.toArray().map((change) => asReplayChange(change, turns.length - 1)) };
}

function checkTurns(turns: readonly RequestTurn[]): void {
  if (!Array.isArray(turns)) throw new TypeError("turns must be an array");
  for (const [index, turn] of turns.entries()) {
    const isBlank = turn?.role === "user" && "text" in turn && turn.text?.trim?.() === "";
    const fault = turnFault(turn) ?? (isBlank ? "the text is blank, which providers reject" : undefined);
    if (fault) throw new TypeError(`turns[${index}]: ${fault}`);
  }
}

/**
 * A context for each turn, and then one for the whole. With no `provider` given, the target is taken to be the host of
 * the latest turn on its wire, and with no `model`, that of each such turn.
 */
function contextsOf(
  turns: readonly RequestTurn[],
  { wire, provider, model }: ReplayOptions,
  fitting: Fitting,
): Context[] {
  let host = provider;
  const contextAt = (turn?: number, name = model): Context =>
    new Context(fitting, profileOf(wire, host, name), name, turn);
  const contexts = turns.map((turn, index) => {
    if (!hasCompletion(turn)) return contextAt(index);
    const { completion } = turn;
    const isOwn = completion.wire === wire && (provider ?? completion.provider) === (completion.provider ?? provider);
    host = provider ?? (isOwn ? completion.provider : undefined);
    return contextAt(index, model ?? (isOwn ? completion.model : undefined));
  });
  return [...contexts, contextAt()];
}

/** `ReplayChange` has no word for media or for cache marks, which concern the conversation as a whole. */
function asReplayChange({ turn, kind, what, message }: RequestChange, lastTurn: number): ReplayChange {
  const word = what === "media" ? "item" : what === "setting" || what === "tool" ? "metadata" : what;
  return { turn: turn ?? lastTurn, kind, what: word, message };
}
