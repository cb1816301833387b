// What `deltafold` and `deltafold/ts` both export as it is.
/// <reference lib="esnext.disposable" preserve="true" />
export type { Accumulator, AccumulatorOptions } from "./accumulator/accumulator.js";
export type { RawEvent } from "./accumulator/raw-event.js";
export { type Citation, citationsOf } from "./decoder/citations.js";
export type { Decoder } from "./decoder/decoder.js";
export { mediaOf } from "./decoder/media.js";
export type { StreamOptions } from "./decoder/pump.js";
export type { DecoderOptions } from "./decoder/read-options.js";
export type { AssistantStream } from "./decoder/stream.js";
export { type Completion, IncompleteStreamError } from "./model/completion.js";
export type { AssistantContent, Reasoning, ReasoningContent } from "./model/content.js";
export type { FinishReason, StreamFinal, Usage } from "./model/final.js";
export type { StreamItem } from "./model/items.js";
export type { Media } from "./model/media.js";
export type { DecodeOptions, Source } from "./model/options.js";
export { EmptyToolCallIdError, ProviderCallId } from "./model/provider-call-id.js";
export type { ErrorKind, StreamError } from "./model/stream-error.js";
export { StreamedAssistantContent } from "./model/streamed-content.js";
export { ToolCall } from "./model/tool-call.js";
export { UnknownPayload } from "./model/unknown-payload.js";
export type { Wire } from "./model/wire.js";
export type { JsonObject, JsonValue } from "./util/json.js";
