export { type GatewayStream, tap, transcode } from "./streams.js";
export { createTranscoder, type TranscodeOptions, type Transcoder } from "./transcoder.js";
