import type { JsonObject } from "../util/json.js";

export type Effort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/** `image` is PNG, JPEG, GIF or WebP, and `office` is Word or Excel. */
export type MediaKind = "image" | "pdf" | "text" | "office" | "audio" | "video" | "other";
/** Media of one kind as bytes or by URL, or any file that the provider stores. */
export type MediaForm = MediaKind | `${MediaKind}-url` | "file";

/**
 * What one host and model take, where those that share a wire differ. `"any"` means that a request which stays on its
 * wire keeps the form that its client chose.
 */
export interface HostProfile {
  /** Whose signatures the host makes and accepts. */
  issuer: string;
  /** The host refuses a signature that another issued. */
  checksSignatures: boolean;
  /** `false` withholds every signature, the host's own too. */
  takesSignatures: boolean;
  /** Where a Chat message takes its plain reasoning back. `"content"` means as a thinking part, and `"think"` in that tag before its text. */
  reasoningField: "any" | "none" | "reasoning" | "reasoning_content" | "content" | "think";
  /** The model needs its readable reasoning back to go on with a tool loop. */
  wantsReasoning: boolean;
  /** Every assistant message needs `reasoningField`, even if empty. */
  requiresReasoning: boolean;
  /** Unsigned reasoning is refused. */
  requiresSignedReasoning: boolean;
  /** The first call of a turn needs a Gemini thought signature, or the placeholder for one. */
  requiresCallSignature: boolean;
  /** The host finds reasoning by its id alone, whatever a response says of `store`. */
  storesReasoning: boolean;
  /** Call ids must be nine letters or digits. */
  nineCharacterIds: boolean;
  /** An id may not recur in a later turn. */
  uniqueCallIds: boolean;
  /** A call's results must follow it with no message between. */
  adjacentResults: boolean;
  /** A message may be empty. */
  emptyTurns: boolean;
  /** A user message may come straight after a tool's result. */
  userAfterResult: boolean;
  /** Neighbouring messages may not have the same role. */
  alternatesRoles: boolean;
  /** A result can be marked as an error. */
  errorStatus: boolean;
  /** The roles that carry instructions, the preferred one first. With none, they go as the user's text. */
  instructionRoles: readonly ("system" | "developer")[];
  /** A system message may come after the conversation has begun. */
  lateSystem: boolean;
  /** The model goes on from a final assistant message. `"prefix"`: if that message has `prefix: true`. */
  prefill: boolean | "prefix";
  /** What a user's message may hold. */
  media: readonly MediaForm[];
  /** What a tool's result may hold. */
  resultMedia: readonly MediaForm[];
  /** The type of the Chat part that holds a document. */
  documentPart: "file" | "document_url";
  /** The member that holds a cache mark. */
  cacheMarks: "any" | "none" | "cache_control" | "prompt_cache_breakpoint" | "cachePoint";
  /** Tools may have cache marks too. */
  cachesTools: boolean;

  /** What comes before the wire's own route, such as `/v1` before `/chat/completions`. */
  pathPrefix: string;
  /** Members to lay over every body. `null` takes one out. */
  members: JsonObject | null;
  /** The paths of members that the host refuses, without indexes: `store`, `messages.name`. */
  refusedMembers: readonly string[];
  /** The host answers only with streams, and stores nothing. */
  streamsOnly: boolean;
  /** A Chat stream takes `stream_options`. */
  streamOptions: boolean;
  /** The host calls an answer that the output limit cut complete. */
  hidesCuts: boolean;

  /** The Chat member for the output limit. With `"either"`, `max_tokens` is written. */
  tokenLimitField: "max_tokens" | "max_completion_tokens" | "either";
  /** The least output limit that it takes. */
  minOutputTokens: number;
  /** 0 if the host takes no output limit. */
  maxOutputTokens: number;
  /** When `temperature`, `topP` and `topK` may be changed. */
  sampling: "always" | "unless-reasoning" | "never";
  /** A `temperature` or `topP` outside its range becomes the nearest inside it. */
  maxTemperature: number;
  minTopP: number;
  maxTopP: number;
  /** 0 if the host takes no `topK`. */
  maxTopK: number;
  /** `temperature` and `topP` may both be set. */
  temperatureWithTopP: boolean;
  /** How many stop sequences it takes. */
  maxStops: number;
  /** A stop sequence may be white space alone. */
  blankStops: boolean;
  /** The member for the seed, if it takes one. */
  seedField: "none" | "seed" | "random_seed";

  /** Whether the model reasons: not by any setting, if asked, unless told not to, or always. */
  reasons: "never" | "if-asked" | "by-default" | "always";
  /** The levels that it takes besides `"none"`, or `"unknown"`. */
  efforts: readonly Effort[] | "unknown";
  /** The range of its reasoning budget, if it takes one. */
  budgetTokens: readonly [least: number, greatest: number] | null;
  /** The member that switches reasoning on or off, on Chat and on Bedrock. */
  effortField:
    | "any"
    | "reasoning_effort"
    | "reasoning"
    | "thinking"
    | "enable_thinking"
    | "chat_template_kwargs"
    | "reasoningConfig";
  /** Claude takes `thinking: { type: "adaptive" }`. */
  adaptiveThinking: boolean;
  /** A thinking budget excludes a forced tool, a prefill and a tool loop that began without it. */
  budgetExcludes: boolean;
  /** Functions may be declared while the model reasons. */
  toolsWhileReasoning: boolean;

  /** The length of a tool's name. */
  maxToolName: number;
  /** When a call may be forced. */
  forcedCalls: "always" | "unless-reasoning" | "never";
  /** Parallel calls can be switched off. */
  serialCalls: boolean;
  /** The host has the tools that its wire's vendor hosts, such as web search. */
  hostedTools: boolean;
  /** It has tools that take free text. */
  customTools: boolean;
  /** It has namespaces of tools. */
  namespaces: boolean;
  /** A message may declare or withdraw tools. */
  toolsInTurns: boolean;
  /** The host takes Chat's older `functions`. */
  legacyFunctions: boolean;
  /** The host reads Claude Code's billing line, which would defeat any other's prefix cache. */
  billingLine: boolean;
  /** Whose rules a tool's schema must follow. With `"all"`, it is made to fit every host's. */
  toolSchemas: "any" | "openai" | "claude" | "all";
  /** Whose rules a strict schema must follow. */
  strictSchemas: "any" | "none" | "openai" | "claude";
  /** A schema's `pattern` must start with `^` and end with `$`. */
  anchoredPatterns: boolean;
  /** The properties at a tool's root must have names of 1 to 64 of `[a-zA-Z0-9_.-]`. */
  plainPropertyNames: boolean;
  /** The forms of JSON output that it has a setting for. Any other is asked for in the instructions. */
  jsonOutput: readonly ("schema" | "object")[];
  /** JSON output without a schema needs the word "json" in a message. */
  jsonNeedsMention: boolean;
  /** JSON output may be set beside functions. */
  jsonWithTools: boolean;
  /** Hosted tools may be declared beside functions. */
  hostedWithFunctions: boolean;
}
