/// <reference lib="esnext.disposable" preserve="true" />
export type { ClientWire, RequestChange, Target } from "../model/request.js";
export { RequestError } from "../model/request-error.js";
export { errorResponse } from "./error-response.js";
export {
  type Exchange,
  type ExchangeOptions,
  openExchange,
  type Translation,
} from "./exchange.js";
export type { AnswerSink, Responder, RespondOptions } from "./responder.js";
export { clientWireOf, sideResponse } from "./side-routes.js";
export { type GatewayStream, tap, transcode } from "./streams.js";
export { createTranscoder, type TranscodeOptions, type Transcoder } from "./transcoder.js";
