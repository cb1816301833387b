// Compiled, never run: what a program written against 0.1.0 relies on. A change must not break a line here.
import * as frames from "../../bindings/frames/index.js";
import * as gateway from "../../bindings/gateway/index.js";
import * as core from "../../bindings/index.js";
import * as partial from "../../bindings/partial/index.js";
import * as replaying from "../../bindings/replay/index.js";
import * as plain from "../../bindings/ts.js";

/** Compiles only if `words` has every member of the union and no other, as an exhaustive switch must. */
declare function exactly<Union extends string>(): <const Words extends Union[]>(
  ...words: Words & ([Union] extends [Words[number]] ? unknown : never)
) => void;

const openai = ["openai-chat", "openai-responses"] as const;
exactly<core.Wire>()(...openai, "anthropic", "gemini", "gemini-interactions", "ollama", "cohere", "bedrock");
exactly<core.Decoder["engine"]>()("wasm", "ts");
exactly<core.Completion["status"]>()("streaming", "complete", "truncated", "failed", "cancelled");
exactly<core.FinishReason>()("stop", "length", "tool-calls", "content-filter", "other");
exactly<core.AssistantContent["type"]>()("text", "reasoning", "tool-call");
exactly<core.ReasoningContent["type"]>()("text", "summary", "encrypted", "redacted");
const content = ["text", "reasoning", "reasoning-delta", "tool-call", "tool-call-delta", "final", "unknown"] as const;
exactly<core.StreamedAssistantContent["type"]>()(...content);
exactly<core.StreamItem["type"]>()(...content, "error");
exactly<Extract<core.StreamItem, { type: "tool-call-delta" }>["content"]["type"]>()("name", "delta");
const fatal = ["provider", "http", "transport", "truncated", "not-a-stream", "limit", "engine"] as const;
const callErrors = ["incomplete-tool-call", "malformed-tool-call", "retracted-tool-call"] as const;
exactly<core.StreamError["code"]>()(...fatal, ...callErrors, "malformed-frame");
exactly<replaying.Turn["role"]>()("user", "assistant");
exactly<replaying.ReplayChange["kind"]>()("dropped", "rewritten", "filled");
const ofParts = ["text", "reasoning", "signature", "metadata", "item", "call", "id"] as const;
exactly<replaying.ReplayChange["what"]>()("turn", ...ofParts, "result");
exactly<replaying.WireMessage["openai-chat"]["role"]>()("user", "assistant", "tool");
exactly<frames.DataFrame["type"]>()("model", "transcript", "custom");
exactly<frames.ModelFrame["type"]>()("input", "generation-started", "tool-call", "generation-finished");
exactly<frames.ModelInput["type"]>()("context", "respond");
exactly<frames.ModelMessage["type"]>()("tool-result", "event");
exactly<frames.Transcript["role"]>()("user", "agent");
exactly<partial.LiveCall["status"]>()("streaming", "delivered", "dropped");
// @ts-expect-error A union that has grown must fail this check.
exactly<core.FinishReason>()("stop", "length");

// What users build by hand needs no member that was added later.
const usage: core.Usage = {
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cachedInputTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
};
const error: core.StreamError = { fatal: true, code: "http", message: "" };
const final: core.StreamFinal = { provider: "", usage };
const completion: core.Completion = { version: 1, status: "failed", choice: [], unknown: [], errors: [error] };
const result: replaying.ToolResult = { toolCallId: "", content: 1 };
const turns: replaying.Turn[] = [{ role: "assistant", completion, results: [result] }];
const options: core.DecodeOptions = {
  wire: "ollama",
  engine: "ts",
  provider: "",
  choice: 0,
  thinkTags: true,
  keepUnknown: true,
  content: true,
  response: new Response(),
  limits: { frameBytes: 1, contentBytes: 1, parts: 1, depth: 1 },
};

// What they pass is still taken, and what they read still has its type.
type Chunks = ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string> | AsyncIterable<object>;
declare const source: Response | Uint8Array | string | Chunks;
declare const to: "openai-chat" | "openai-responses" | "anthropic";
declare const signal: AbortSignal;
plain satisfies typeof core;
core.fold(source, { ...options, signal } satisfies core.StreamOptions) satisfies Promise<core.Completion>;
const items: core.AssistantStream = core.stream(source, options);
core.createDecoder({ ...options, events: false } satisfies core.DecoderOptions) satisfies Disposable;
const accumulator: core.Accumulator = core.createAccumulator({ thinkTags: true } satisfies core.AccumulatorOptions);
accumulator.push({ type: "metadata", usage } satisfies core.RawEvent) satisfies core.StreamItem[];
core.StreamedAssistantContent.serialize(core.StreamedAssistantContent.finalResponse(final)) satisfies core.JsonValue;
core.ToolCall.fromWire("", { name: "", arguments: {} }).provider satisfies core.ProviderCallId | undefined;
new core.IncompleteStreamError(completion).completion satisfies core.Completion;
new core.UnknownPayload(null).value satisfies core.JsonValue;

turns.map((turn) => (turn.role === "user" ? turn.text : turn.completion.status)) satisfies string[];
const replayed: ReturnType<typeof replaying.replay> = replaying.replay(turns, { wire: to });
replayed.changes.map((change) => change.turn) satisfies number[];
replaying.replay(turns, { wire: "bedrock" } satisfies replaying.ReplayOptions) satisfies replaying.Replay<"bedrock">;

frames.toFrames(items) satisfies AsyncIterable<frames.DataFrame>;
frames.createLane({ capacity: 1 }) satisfies frames.Lane;
const generate = async (_history: replaying.Turn[], _signal: AbortSignal) => source;
const stage: frames.Stage = frames.createStage({ generate, history: turns } satisfies frames.StageOptions);
stage.interrupt({ heardChars: 1 });
stage.history satisfies replaying.Turn[];

partial.createPartialJson().snapshot() satisfies core.JsonValue | undefined;
partial.createLiveArguments().calls satisfies ReadonlyMap<string, partial.LiveCall>;

gateway.tap(options) satisfies TransformStream<Uint8Array, Uint8Array> & { completion: Promise<core.Completion> };
gateway.transcode({ ...options, to } satisfies gateway.TranscodeOptions) satisfies gateway.GatewayStream;
gateway.createTranscoder({ to }).push(new Uint8Array()) satisfies Uint8Array;
