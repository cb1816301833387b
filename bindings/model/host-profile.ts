export type Effort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/** `image` is PNG, JPEG, GIF or WebP, and `office` is Word or Excel. */
export type MediaKind = "image" | "pdf" | "text" | "office" | "audio" | "video" | "other";
/** Media of one kind as bytes or by URL, or any file that the provider stores. */
export type MediaForm = MediaKind | `${MediaKind}-url` | "file";

/** What one host and model take, where those that share a wire differ. */
export interface HostProfile {
  /** Where a Chat message takes its plain reasoning back. `"content"` means as a thinking part. */
  reasoningField: "none" | "reasoning" | "reasoning_content" | "content";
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
  /** A user message may come straight after a tool's result. */
  userAfterResult: boolean;
  /** Neighbouring Chat messages may not have the same role. */
  alternatesRoles: boolean;
  /** A Bedrock result may have `status: "error"`. */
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
  cacheMarks: "none" | "cache_control" | "prompt_cache_breakpoint" | "cachePoint";
  /** Tools may have cache marks too. */
  cachesTools: boolean;

  /** What comes before the wire's own route, such as `/v1` before `/chat/completions`. */
  pathPrefix: string;
  /** The host answers only with streams, and stores nothing. */
  streamsOnly: boolean;
  /** A Chat stream takes `stream_options`. */
  streamOptions: boolean;

  /** The Chat member for the output limit. With `"either"`, `max_tokens` is written. */
  tokenLimitField: "max_tokens" | "max_completion_tokens" | "either";
  minOutputTokens: number;
  /** 0 if the host takes no output limit. */
  maxOutputTokens: number;
  /** When `temperature`, `topP` and `topK` may be changed. */
  sampling: "always" | "unless-reasoning" | "never";
  maxTemperature: number;
  maxTopP: number;
  /** 0 if the host takes no `topK`. */
  maxTopK: number;
  /** `temperature` and `topP` may both be set. */
  temperatureWithTopP: boolean;
  maxStops: number;
  /** A stop sequence may be white space alone. */
  blankStops: boolean;
  seedField: "none" | "seed" | "random_seed";

  /** Whether the model reasons: not by any setting, if asked, unless told not to, or always. */
  reasons: "never" | "if-asked" | "by-default" | "always";
  /** The levels that it takes besides `"none"`, or `"unknown"`. */
  efforts: readonly Effort[] | "unknown";
  /** The range of its reasoning budget, if it takes one. */
  budgetTokens: readonly [least: number, greatest: number] | null;
  /** The Chat member for reasoning settings. */
  effortField: "reasoning_effort" | "reasoning" | "thinking";
  /** Claude takes `thinking: { type: "adaptive" }`. */
  adaptiveThinking: boolean;
  /** Functions may be declared while the model reasons. */
  toolsWhileReasoning: boolean;

  /** The length of a tool's name. */
  maxToolName: number;
  /** When a call may be forced. */
  forcedCalls: "always" | "unless-reasoning" | "never";
  /** Parallel calls can be switched off. */
  serialCalls: boolean;
  customTools: boolean;
  namespaces: boolean;
  /** Whose rules a strict schema must follow. */
  strictSchemas: "none" | "openai" | "claude";
  /** The properties at a tool's root must have names of 1 to 64 of `[a-zA-Z0-9_.-]`. */
  plainPropertyNames: boolean;
  /** The forms of JSON output that it has a setting for. Any other is asked for in the instructions. */
  jsonOutput: readonly ("schema" | "object")[];
  /** JSON output may be set beside functions. */
  jsonWithTools: boolean;
  /** Hosted tools may be declared beside functions. */
  hostedWithFunctions: boolean;
}
