// What `deltafold` and `deltafold/ts` both export as it is.
/// <reference lib="esnext.disposable" preserve="true" />
export type { Accumulator, AccumulatorOptions, RawEvent } from "./accumulator/accumulator.js";
export type { Decoder, DecoderOptions } from "./decoder/decoder.js";
export type { StreamOptions } from "./decoder/pump.js";
export type { AssistantStream } from "./decoder/stream.js";
export { type Completion, IncompleteStreamError } from "./types/completion.js";
export type { AssistantContent, Reasoning, ReasoningContent } from "./types/content.js";
export type { FinishReason, StreamFinal, Usage } from "./types/final.js";
export type { StreamItem } from "./types/items.js";
export type { JsonObject, JsonValue } from "./types/json.js";
export type { DecodeOptions, Source } from "./types/options.js";
export { EmptyToolCallIdError, ProviderCallId } from "./types/provider-call-id.js";
export type { StreamError } from "./types/stream-error.js";
export { StreamedAssistantContent } from "./types/streamed-content.js";
export { ToolCall } from "./types/tool-call.js";
export { UnknownPayload } from "./types/unknown-payload.js";
export type { Wire } from "./types/wire.js";
