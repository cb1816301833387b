// The same API as the main entry, on the TS engine alone. Nothing that this imports touches Wasm.
import { apiOn } from "./api.js";
import { openTsEngine } from "./engines/ts/engine.js";

export * from "./surface.js";
export const { fold, stream, createDecoder, createAccumulator } = apiOn(openTsEngine);
