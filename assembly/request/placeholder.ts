import {
  DIGIT_BITS,
  DIGITS_BEFORE_BACKSLASH,
  END_AT,
  FIRST_DIGIT,
  KIND_AT,
  MARK,
  OFFSET_DIGITS,
  START_AT,
} from "./abi";

let secret: u64 = 0;

/** Takes the secret's eight characters, four to a word. */
export function setSecret(low: u32, high: u32): void {
  secret = <u64>low | ((<u64>high) << 32);
}

function writeOffset(to: usize, offset: u32): void {
  for (let place: u32 = 0; place < <u32>OFFSET_DIGITS; place++) {
    const digit = (offset >> (place * DIGIT_BITS)) & ((1 << DIGIT_BITS) - 1);
    store<u8>(to + place, FIRST_DIGIT + digit + <u32>(digit >= <u32>DIGITS_BEFORE_BACKSLASH));
  }
}

export function readOffset(at: usize): u32 {
  let offset: u32 = 0;
  for (let place: u32 = 0; place < <u32>OFFSET_DIGITS; place++) {
    const digit = <u32>load<u8>(at + place) - FIRST_DIGIT;
    offset |= (digit - <u32>(digit > <u32>DIGITS_BEFORE_BACKSLASH)) << (place * DIGIT_BITS);
  }
  return offset;
}

export function writePlaceholder(to: usize, kind: i32, start: u32, end: u32): void {
  store<u8>(to, MARK);
  store<u64>(to, secret, 1);
  store<u8>(to + KIND_AT, kind);
  writeOffset(to + START_AT, start);
  writeOffset(to + END_AT, end);
}

/** Whether the mark at `at` begins a placeholder, and is not just a character of some text. */
export function isPlaceholder(at: usize): bool {
  return load<u64>(at, 1) === secret;
}

/** `memory.copy` is a call out of Wasm, which pays only for long runs. This may write 31 bytes past the end. */
export function copy(to: usize, from: usize, length: usize): usize {
  if (length > 1024) {
    memory.copy(to, from, length);
  } else {
    for (let done: usize = 0; done < length; done += 32) {
      v128.store(to + done, v128.load(from + done));
      v128.store(to + done, v128.load(from + done, 16), 16);
    }
  }
  return to + length;
}
