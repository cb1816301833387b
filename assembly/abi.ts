// What both sides of the Wasm boundary must agree on. This file is also compiled as TypeScript.
//
//   | null | constants | RESULT | FREE_LISTS | PATHS | HOLES | AFFIXES | CRC_TABLES | room for the carry | INPUT | TEXT |
//   | TEXT_ENDS | OUTPUT | LONG_STRINGS | heap … |
//
// All streams share what precedes the heap. Apart from the constants, CRC_TABLES and LONG_STRINGS it is valid only
// from one `feed` until the next. Whatever a stream keeps between chunks is on the heap.

/** SIMD loads and stores may overrun the data they handle by this much. */
export const SLACK = 32;

/** The compiler puts the constants below this, from the `memoryBase` of asconfig.json on. */
export const RESULT = 256;
export const FREE_LISTS = RESULT + 128;
/** The paths of the frame that is being learned or pruned, as pairs of 32-bit words: | hash | role | */
export const PATHS = FREE_LISTS + 128;
export const MAX_PATHS = 64;
export const HOLES = PATHS + MAX_PATHS * 8;
export const MAX_HOLES = 48;
/** The bytes around a transcoded fragment: | prefix | infix | suffix | */
export const AFFIXES = HOLES + (MAX_HOLES + 1) * 8;
export const MAX_AFFIX_BYTES = 2048;
/** Eight tables of 256 words, filled on first use. */
export const CRC_TABLES = 4096;
/** A frame begun in an earlier chunk is put back in front of the input. A longer one goes to the TS framer. */
export const MAX_CARRY_BYTES = 65536;
export const INPUT = CRC_TABLES + 8192 + MAX_CARRY_BYTES;
export const INPUT_BYTES = 65536;
const MAX_FRAME_BYTES = MAX_CARRY_BYTES + INPUT_BYTES;
/** The unescaped fragments of the frames just matched, back to back. */
export const TEXT = INPUT + INPUT_BYTES + SLACK;
/** One word a matched frame: where its fragment ends in TEXT, in UTF-16 units. No frame is under 8 bytes. */
export const TEXT_ENDS = TEXT + MAX_FRAME_BYTES + SLACK;
/** The frames just matched, written as another wire's. */
export const OUTPUT = TEXT_ENDS + MAX_FRAME_BYTES / 2;
/** Matching pauses past this much output, which leaves room for the largest frame. */
export const OUTPUT_PAUSE_BYTES = 32768;
/** The long strings of one stream's latest large frames. */
export const LONG_STRINGS = OUTPUT + OUTPUT_PAUSE_BYTES + MAX_FRAME_BYTES + MAX_AFFIX_BYTES + 2 * SLACK;
export const HEAP = LONG_STRINGS + 2 * MAX_FRAME_BYTES;

// The words of RESULT, as indexes into memory seen as 32-bit words.
export const MATCHED = RESULT >> 2;
export const TEXT_LENGTH = MATCHED + 1;
export const OUTPUT_LENGTH = MATCHED + 2;
export const CARRY_LENGTH = MATCHED + 3;
/** With FRAME: the frame, without its line break, and where its JSON starts. */
export const FRAME_START = MATCHED + 4;
export const FRAME_END = MATCHED + 5;
export const JSON_START = MATCHED + 6;
/** The input that is still unread. */
export const REST_START = MATCHED + 7;
export const REST_END = MATCHED + 8;
export const SHAPE_SLOT = MATCHED + 9;
export const RUN_START = MATCHED + 10;
export const RUN_LENGTH = MATCHED + 11;
export const LAST_MATCH_START = MATCHED + 12;
export const LAST_MATCH_LENGTH = MATCHED + 13;
export const SKELETON_LENGTH = MATCHED + 14;
export const LONG_STRINGS_END = MATCHED + 15;
/** With FRAME: the start of the ignored lines before it, such as its `event:` line. */
export const LEAD_START = MATCHED + 16;
/** Written by the host: the number that the next transcoded frame carries. */
export const SEQUENCE = MATCHED + 17;

// Why `feed` or `resume` returned.
export const DONE = 0;
/** A frame matches no shape, so the host must parse it. */
export const FRAME = 1;
/** The TS framer must read the rest: it is irregular, its frame is too long, or memory has run out. */
export const FALL_BACK = 2;
/** The next frame has the shape in SHAPE_SLOT. The host must first collect the old shape's run. */
export const SWITCHED = 3;
/** OUTPUT is full. */
export const PAUSE = 4;

// Options of a stream.
export const EVENT_STREAM = 1;
export const KEEPS_CONTENT = 2;

// Options of a shape.
export const REFUSES_BRACE = 1;
export const KEEPS_LAST_MATCH = 2;
export const TRANSCODES = 4;
export const NUMBERED = 8;
/** Set by the engine, on a shape that has a COUNTER path. */
export const COUNTS = 16;
/** A fragment that holds `<` is left to the slow path. */
export const REFUSES_TAG = 32;

// A nesting says where JSON text has got to, in one word: | depth of brackets | ESCAPED | IN_STRING |
export const IN_STRING = 1;
export const ESCAPED = 2;
export const DEPTH_UNIT = 4;

// Roles of a path. `DeltaPaths` says what each means.
export const PINNED = 1;
export const FRAGMENT = 2;
export const COUNTER = 3;
export const TOTAL = 4;
// `PrunableFrames` says what these mean.
export const EVENT = 5;
export const PRUNED = 6;
export const KEPT = 7;

export const SHAPE_SLOTS = 4;

/** A path is the 32-bit FNV-1a hash of its keys, each preceded by a dot. Array indexes are left out. */
export const PATH_SEED = -2128831035;
export const PATH_PRIME = 16777619;

export const NO_PART = -1;

// Which of a call's wire ids make up its provider id.
export const ID_NONE = 0;
export const ID_CALL = 1;
export const ID_TOOL = 2;
export const ID_BOTH = 3;

// A message of Amazon's event stream. Integers are big-endian.
//
//   | total length u32 | headers length u32 | CRC of those u32 | headers | payload | CRC of all before u32 |
export const PRELUDE_BYTES = 12;
export const CRC_BYTES = 4;
export const CRC_POLYNOMIAL = -306674912;
