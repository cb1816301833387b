import { apiOn } from "./api.js";
import { openDefaultEngine } from "./engines/wasm/engine.js";

export * from "./surface.js";
export const { fold, stream, createDecoder, createAccumulator } = apiOn(openDefaultEngine);
