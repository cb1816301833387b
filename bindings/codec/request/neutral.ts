// The neutral request: what a reader makes, a rule changes and a writer spells. Nothing in it is changed in place.
import type { Effort, HostProfile, MediaKind } from "../../model/host-profile.js";
import type { ModelRequest, ToolChoice } from "../../model/request.js";
import type { CacheMark, Native } from "../../model/turn.js";
import type { Wire } from "../../model/wire.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import type { Range, Text } from "../../util/text.js";

/**
 * The JSON that a node was read from, and that node as it was read. A changed copy keeps its `source`, so it is
 * untouched exactly if it is still `source.node`.
 */
export interface Source {
  readonly value: JsonValue;
  readonly node: object;
}

/** One element of a client's list of messages, with the parts that were read from it and the message of the first. */
export interface Container {
  readonly value: JsonValue;
  readonly message: Message;
  readonly parts: Part[];
}

/** `member` is absent where it is the target's to choose. */
export interface Mark extends CacheMark {
  readonly member?: HostProfile["cacheMarks"];
}

interface Node {
  cache?: Mark | undefined;
  source?: Source | undefined;
}

interface PartNode extends Node {
  container?: Container | undefined;
}

/** A user's text may have `native` members, and the model's may have `params`. */
export interface TextPart extends PartNode {
  type: "text";
  text: Text;
  native?: Native | undefined;
  params?: JsonObject | undefined;
}

export interface MediaPart extends PartNode {
  type: "media";
  kind: MediaKind;
  /** `image/*` if only that much is known, and `""` if nothing is. */
  mediaType: string;
  name: string | undefined;
  /** What `value` is. Bytes are in base64. */
  form: "data" | "url" | "fileId";
  value: Text;
  native: Native | undefined;
}

/** A block that only its own wire knows. Any other gets `fallback`. */
export interface NativePart extends PartNode {
  type: "native";
  native: Native;
  fallback: readonly InputPart[];
}

export type Piece =
  | { type: "text"; text: Text; signature?: string }
  | { type: "summary"; text: Text }
  | { type: "encrypted" | "redacted"; data: string };

export interface ReasoningPart extends PartNode {
  type: "reasoning";
  id?: string | undefined;
  content: readonly Piece[];
  params?: JsonObject | undefined;
  /** The member of a Chat message that holds it. */
  field?: string | undefined;
  /** It says again what another part of its message says, or says nothing. */
  isCopy?: boolean;
}

export interface CallPart extends PartNode {
  type: "call";
  /** Its number among the request's calls, by which a result refers to it. */
  key: number;
  /** The id that goes on the wire. */
  id: string | undefined;
  /** Its `id` in a completion, if it comes from one. */
  localId: string | undefined;
  itemId: string | undefined;
  name: string;
  namespace: string | undefined;
  /** A `custom` call has free text as its `value`. A `legacy` one is Chat's `function_call`. */
  form: "function" | "custom" | "legacy";
  /** The arguments. Those of a stored call are parsed only for a wire that takes an object. */
  value: JsonValue | Range | undefined;
  json: Text;
  signature: string | undefined;
  params: JsonObject | undefined;
}

/** Unmodelled output. It has a `key` if it has a call's id, and no `value` if the decoder did not keep it. */
export interface ItemPart extends PartNode {
  type: "item";
  kind: string;
  value: JsonValue | undefined;
  key?: number | undefined;
}

export interface ResultPart extends PartNode {
  type: "result";
  /** Absent if it answers no call in the request. */
  call: CallPart | ItemPart | undefined;
  /** The id and the name that it gave, for a result without a call. */
  id: string | undefined;
  name: string | undefined;
  /** A text or a JSON value. A caller's own value may be anything until it has been fitted. */
  content: unknown;
  /** `content` as text, and then the text of `parts`. */
  text: Text;
  /** What follows `content`. Once fitted, it is all of the result in order, and present only beside media. */
  parts: readonly InputPart[] | undefined;
  isError: boolean;
}

export type InputPart = TextPart | MediaPart | NativePart;
export type Part = InputPart | ReasoningPart | CallPart | ItemPart | ResultPart;

/** Where an assistant's message came from. */
export interface Origin {
  wire: Wire | undefined;
  /** Absent if nothing says who issued it. */
  provider: string | undefined;
  model: string | undefined;
  /** Its parts are a client's copy, and not a decoder's own. */
  isFromClient: boolean;
  isComplete: boolean;
  /** The server paused, and goes on from the message as it is. */
  isPaused: boolean;
  /** Whether the provider stored the response. Absent if that never came to be known. */
  isStored: boolean | undefined;
}

/** An assistant's message is a whole turn, and a tool's has results. */
export interface Message {
  role: "system" | "developer" | "user" | "assistant" | "tool";
  parts: readonly Part[];
  /** The index of the caller's turn, for changes and errors. */
  turn: number | undefined;
  origin?: Origin | undefined;
  /** Why each call that the model began is not among the parts. */
  lostCalls?: readonly string[];
  /** The model is to go on from it, and the host must be told so. */
  isPrefix?: boolean;
  /** Its client has told the model no longer to see it. */
  isCleared?: boolean;
}

export interface Namespace {
  name: string;
  description: string | undefined;
  members?: JsonObject | undefined;
}

/** A tool that the client runs. */
export interface ClientTool extends Node {
  type: "function" | "custom";
  name: string;
  description: Text | undefined;
  /** A function's parameters, or a free-text tool's format. */
  schema: JsonObject | Range | undefined;
  strict: boolean | undefined;
  native: Native | undefined;
  namespace?: Namespace | undefined;
  /** What a native part of some message does to it. */
  isDeclaredInTurn?: boolean | undefined;
  isWithdrawnInTurn?: boolean | undefined;
}

export interface HostedTool extends Node {
  type: "hosted";
  wire: Wire;
  value: JsonObject;
}

export type Tool = ClientTool | HostedTool;

export interface Thinking {
  effort?: Effort | undefined;
  budgetTokens?: number | undefined;
  summary?: boolean | undefined;
  /** Gemini's model is told to choose its own budget. */
  isDynamic?: boolean;
}

export interface Sampling {
  maxOutputTokens?: number | undefined;
  temperature?: number | undefined;
  topP?: number | undefined;
  topK?: number | undefined;
  stop?: readonly string[] | undefined;
  seed?: number | undefined;
}

/** Which of a wire's several spellings a request has. */
export interface Forms {
  limitField?: HostProfile["tokenLimitField"] | "both" | undefined;
  seedField?: HostProfile["seedField"] | undefined;
  effortField?: HostProfile["effortField"] | undefined;
  /** Chat's `functions` and `function_call`. */
  legacyFunctions?: boolean;
  /** Anthropic's `output_format`. */
  legacyOutput?: boolean;
  /** The `input` of Responses is a string. */
  textInput?: boolean;
}

export interface NeutralRequest {
  model: string | undefined;
  stream: boolean | undefined;
  /** What the body has in a member of its own, before the messages. */
  instructions: readonly Part[];
  messages: readonly Message[];
  tools: readonly Tool[];
  toolChoice: Extract<ToolChoice, string> | { name: string; namespace?: string; isCustom?: boolean } | undefined;
  allowedTools: readonly string[] | undefined;
  parallelCalls: boolean | undefined;
  sampling: Sampling;
  reasoning: Thinking | undefined;
  effort: Effort | undefined;
  output: ModelRequest["output"];
  forms: Forms;
  /** A Chat stream is to end with its usage. */
  includeUsage?: boolean | undefined;
  /** The host is to store nothing, and with `"encrypted"` to return its reasoning for the client to keep. */
  stateless?: "plain" | "encrypted" | undefined;
  native: ModelRequest["native"];
  /** The host holds earlier turns, so the messages are only the end of the conversation. */
  holdsState: boolean;
  source?: Source | undefined;
}

export const NO_PARTS: readonly never[] = [];

export function textPart(text: Text, cache?: Mark, container?: Container): TextPart {
  return { type: "text", text, native: undefined, params: undefined, cache, source: undefined, container };
}

export function isCall(part: Part): part is CallPart {
  return part.type === "call";
}

export function isInstruction({ role }: Message): boolean {
  return role === "system" || role === "developer";
}

export function readableText({ content }: ReasoningPart): string {
  return content.map((piece) => ("text" in piece ? piece.text : "")).join("");
}

/** The result with a lone, plain text part as its content, which is how most wires have it. */
export function collapsed(result: ResultPart): ResultPart {
  const { parts, text } = result;
  if (!parts || parts.length > 1 || text !== "" || result.content !== "") return result;
  const [part = textPart("")] = parts;
  if (part.type !== "text" || part.native) return result;
  return { ...result, content: part.text, text: part.text, parts: undefined, cache: result.cache ?? part.cache };
}
