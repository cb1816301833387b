/// <reference lib="esnext.disposable" preserve="true" />

export { errorResponse } from "../answer/error-response.js";
export type { AnswerSink, Responder, RespondOptions } from "../answer/plan.js";
export { type GatewayStream, tap, transcode } from "../answer/streams.js";
export { createTranscoder, type TranscodeOptions, type Transcoder } from "../answer/transcoder.js";
export type { ClientWire, RequestChange, Target } from "../model/request.js";
export { RequestError } from "../model/request-error.js";
export type { Edits } from "./edit.js";
export {
  type Exchange,
  type ExchangeOptions,
  openExchange,
  type Translation,
} from "./exchange.js";
export { clientWireOf, sideResponse } from "./side-routes.js";
export type { Summary } from "./summary.js";
export type { TextPiece } from "./texts.js";
