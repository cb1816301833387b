export const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

// A byte-order mark inside a body is content, and dropping it would shift the Wasm engine's offsets.
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const strictDecoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true });
const encoder = /* @__PURE__ */ new TextEncoder();

export function decodeUtf8(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Whether decoding may have replaced invalid bytes. The text may also hold U+FFFD in its own right. */
export function hasReplacement(text: string): boolean {
  return text.includes("\ufffd");
}

/** Whether `bytes`, which decoded to `text`, are valid UTF-8. */
export function isUtf8(bytes: Uint8Array, text: string): boolean {
  try {
    if (hasReplacement(text)) strictDecoder.decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Returns the bytes written, or -1 if they do not fit. */
export function encodeUtf8Into(text: string, target: Uint8Array): number {
  const { read, written } = encoder.encodeInto(text, target);
  return read === text.length ? written : -1;
}

const SHORT_TEXT = 48;
let scratch: Uint8Array | undefined;

/** The size of well-formed text as UTF-8. */
export function utf8Length(text: string): number {
  let length = 0;
  if (text.length <= SHORT_TEXT) {
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      length += unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3;
    }
    return length;
  }
  scratch ??= new Uint8Array(65536);
  for (let rest = text; rest !== ""; ) {
    const { read, written } = encoder.encodeInto(rest, scratch);
    length += written;
    rest = rest.slice(read);
  }
  return length;
}

export function endsInHighSurrogate(text: string): boolean {
  return (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
}
