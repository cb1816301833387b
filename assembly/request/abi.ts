// What both sides of the request module's boundary must agree on. This file is also compiled as TypeScript.
//
//   after a scan:   | constants | WORDS | BODY | SLACK | leaves | … | tape |
//   after a splice: | constants | WORDS | BODY | SLACK | written JSON | SLACK | output … |
//
// The module serves one request at a time and keeps nothing that outlives the next one.

/** SIMD loads and stores may overrun the data they handle by this much. */
export const SLACK = 128;
/** The compiler puts the constants below this, from the `memoryBase` of asconfig.json on. */
export const WORDS = 4096;
export const WORD_SLOTS = 256;
/** A 32-bit word after the slots, which a scan sets if the body has a number that parsing might change. */
export const HAS_LONG_NUMBER = WORDS + 8188;
export const BODY = WORDS + 8192;

// The tape has a 32-bit entry for each value and key, in order: a number, and below it a tag.
export const TAG_BITS = 2;
/** The number is an index into the leaves. */
export const LEAF = 0;
/** The number counts the values that follow. */
export const ARRAY = 1;
/** The number counts the pairs of a key and a value that follow. */
export const MAP = 2;

// A placeholder is a JSON string of ASCII characters that `JSON.stringify` does not escape:
//
//   | MARK | secret | kind | start | end |
//
// `start` and `end` are offsets into the body. The secret is drawn at random for each request and never leaves the
// process, so no text can pose as a placeholder, however it was spelled or encoded.
export const MARK = 0x7f;
export const SECRET_LENGTH = 8;
export const KIND_AT = 9;
export const START_AT = 10;
export const END_AT = 15;
export const PLACEHOLDER_LENGTH = 20;
/** An offset is five digits of six bits, the lowest first. */
export const OFFSET_DIGITS = 5;
export const DIGIT_BITS = 6;
/** Digits count up from `0`, and step over the backslash. */
export const FIRST_DIGIT = 0x30;
export const DIGITS_BEFORE_BACKSLASH = 44;

// The kinds. Each says what the range holds, and so what the splice does with it.
/** A string's content, spelled as `JSON.stringify` would spell it. It is copied. */
export const TEXT = 0x40;
/** Added to TEXT or OBJECT_TEXT: the content has `\u` or `\/` escapes. */
export const FREELY_SPELLED = 1;
/** A string's content that spells a JSON object. It is copied. */
export const OBJECT_TEXT = 0x42;
/** A TEXT or a VALUE as JSON text inside a string. It is escaped once more. */
export const NESTED = 0x44;
/** The object that an OBJECT_TEXT spells. It is unescaped, and takes the place of the placeholder's quotes too. */
export const OBJECT = 0x46;
/** A tool's schema that fits every wire as it is. It is copied, and takes the place of the quotes too. */
export const SCHEMA = 0x48;
/** A call's arguments, spelled as `JSON.stringify` would spell them. They are copied as a SCHEMA is. */
export const VALUE = 0x4a;

/** The deepest that arguments may nest and still count as JSON. */
export const MAX_ARGUMENT_DEPTH = 512;
