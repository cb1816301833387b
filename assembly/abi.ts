// What both sides of the Wasm boundary must agree on. This file is also compiled as TypeScript.
//
//   | null | RESULT | FREE_LISTS | PATHS | HOLES | AFFIXES | headroom | INPUT | TEXT | TAPE | ECHO | LIFTED | heap … |
//
// All that precedes the heap is scratch: every stream shares it, and it holds only from one `feed` until the
// next, LIFTED aside. Whatever a stream keeps between chunks is on the heap.

/** SIMD loads and stores may overrun the data they handle by this much. */
export const SLACK = 32;

export const RESULT = 256;
export const FREE_LISTS = RESULT + 64;
/** The paths of a lesson, as pairs of 32-bit words: | hash | role | */
export const PATHS = FREE_LISTS + 128;
export const MAX_PATHS = 64;
export const HOLES = PATHS + MAX_PATHS * 8;
export const MAX_HOLES = 48;
/** The bytes around an echoed fragment: | prefix | infix | suffix | */
export const AFFIXES = HOLES + (MAX_HOLES + 1) * 8;
export const MAX_AFFIX_BYTES = 2048;
/** A frame begun in an earlier chunk is put back in front of the input if it fits here. */
export const HEADROOM = 16384;
export const INPUT = 4096 + HEADROOM;
export const INPUT_BYTES = 65536;
/** The unescaped fragments of the frames just matched, back to back. */
export const TEXT = INPUT + INPUT_BYTES + SLACK;
/** One word a matched frame: where its fragment ends in TEXT, in UTF-16 units. No frame is under 8 bytes. */
export const TAPE = TEXT + HEADROOM + INPUT_BYTES + SLACK;
export const ECHO = TAPE + (HEADROOM + INPUT_BYTES) / 2;
/** Matching pauses past this much output, which leaves room for the largest frame. */
export const ECHO_PAUSE_BYTES = 32768;
/** The long strings of one stream's latest large frames. */
export const LIFTED = ECHO + ECHO_PAUSE_BYTES + HEADROOM + INPUT_BYTES + MAX_AFFIX_BYTES + 2 * SLACK;
/** Its skeleton must fit in TEXT. */
export const MAX_LIFTED_FRAME = HEADROOM + INPUT_BYTES;
export const HEAP = LIFTED + 2 * MAX_LIFTED_FRAME;

// The words of RESULT, as indexes into memory seen as 32-bit words.
export const MATCHED = RESULT >> 2;
export const TEXT_LENGTH = MATCHED + 1;
export const ECHO_LENGTH = MATCHED + 2;
export const CARRY_LENGTH = MATCHED + 3;
export const SPAN_START = MATCHED + 4;
export const SPAN_END = MATCHED + 5;
export const SHAPE_SLOT = MATCHED + 6;
export const RUN_START = MATCHED + 7;
export const RUN_LENGTH = MATCHED + 8;
export const LATE_START = MATCHED + 9;
export const LATE_LENGTH = MATCHED + 10;
export const SKELETON_LENGTH = MATCHED + 11;
export const LIFTED_END = MATCHED + 12;
/** Written by the host: the number that the next echoed frame carries. */
export const SEQUENCE = MATCHED + 13;

// Why `feed` or `resume` returned.
export const DONE = 0;
/** The span is a frame's JSON text. */
export const FRAME = 1;
/** The span is an irregular SSE event, such as one with several data lines. */
export const BLOCK = 2;
/** The next frame has the shape in SHAPE_SLOT. The host must first collect the old shape's run. */
export const SWITCHED = 3;
/** ECHO is full. */
export const PAUSE = 4;
export const NO_MEMORY = 5;

// Options of a stream.
export const FRAMED_BY_LINE = 1;
export const KEEPS_CONTENT = 2;

// Options of a shape.
export const REFUSES_BRACE = 1;
export const PARSED_LATE = 2;
export const ECHOED = 4;
export const NUMBERED = 8;

// Roles of a path.
export const PINNED = 1;
export const FRAGMENT = 2;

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
