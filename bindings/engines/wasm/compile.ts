// What the stream engine and the request module share.
import { messageOf } from "../../model/stream-error.js";
import { fromLatin1 } from "../../util/base64.js";

/** `binary` is Latin-1 text, except in the build for workerd, which may not compile bytes. */
export function compile(binary: string | WebAssembly.Module): WebAssembly.Module {
  return typeof binary === "string" ? new WebAssembly.Module(fromLatin1(binary)) : binary;
}

/** For a caller who asked for `engine: "wasm"` and cannot have it. */
export function startError(cause: unknown): Error {
  return new Error(`The Wasm engine cannot start here: ${messageOf(cause)}`, { cause });
}
