import { decodeUtf8, encodeUtf8 } from "./utf8.js";

const PLUS = 0x2b;
const MINUS = 0x2d;
const SLASH = 0x2f;
const UNDERSCORE = 0x5f;
/** `String.fromCharCode` takes its bytes as arguments, of which a call can have only so many. */
const BYTES_PER_CALL = 8192;

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) {
    binary += String.fromCharCode(...bytes.subarray(at, at + BYTES_PER_CALL));
  }
  return btoa(binary);
}

/** The bytes, or `undefined` if the text is not base64. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    return fromLatin1(atob(text));
  } catch {
    return undefined;
  }
}

/** The bytes of a string that has one character a byte. */
export function fromLatin1(binary: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** URL-safe or unpadded base64 in the standard alphabet, with its padding. */
export function standardBase64(text: string): string {
  let standard = text;
  if (text.includes("-") || text.includes("_")) {
    // `replaceAll` would hold a string for every match.
    const bytes = encodeUtf8(text);
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] === MINUS) bytes[at] = PLUS;
      else if (bytes[at] === UNDERSCORE) bytes[at] = SLASH;
    }
    standard = decodeUtf8(bytes);
  }
  const missing = -standard.length & 3;
  return missing === 0 || /[\s=]/.test(standard) ? standard : standard + "=".repeat(missing);
}
