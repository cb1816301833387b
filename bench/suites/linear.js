import { equal } from "node:assert";
import { createDecoder } from "../../dist/index.js";
import { cutEvery } from "../../test/support/bodies.js";
import {
  anthropicBody,
  block,
  callPiece,
  callStart,
  chatBody,
  finish,
  messageEnd,
  messageStart,
  says,
} from "../../test/support/events.js";
import { decode } from "../contenders/deltafold.js";
import { race, round } from "../lib/measure.js";
import { heldBytes } from "../lib/memory.js";

export const title = "Large inputs in 1 KiB chunks, against a tenth of their size";

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const countParts = ({ choice }) => choice.length;
const thinking = (index) => block(index, { type: "thinking" }, { type: "thinking_delta", thinking: "x" });

/** The full size, how to write a body of some size, and how to read that size back from its completion. */
const INPUTS = {
  "bytes in one frame": [
    30_000_000,
    (size) => chatBody(says("x".repeat(size)), finish()),
    ({ choice }) => choice[0].text.length,
  ],
  "one-character argument deltas": [
    200_000,
    (size) =>
      chatBody(
        callStart(0, "a", "f", '{"a":"'),
        repeat(size, () => callPiece(0, "x")),
        callPiece(0, '"}'),
        finish(),
      ),
    ({ choice }) => choice[0].function.arguments.a.length,
  ],
  calls: [
    10_000,
    (size) =>
      chatBody(
        repeat(size, (at) => [callStart(at, `c${at}`), callPiece(at, "{}")]),
        finish(),
      ),
    countParts,
  ],
  parts: [10_000, (size) => anthropicBody(messageStart(), repeat(size, thinking), messageEnd()), countParts],
};

/** Just before the body ends. */
async function megabytesHeld(chunks, engine) {
  const before = await heldBytes();
  const decoder = createDecoder({ engine });
  for (const chunk of chunks) decoder.push(chunk);
  const bytes = (await heldBytes()) - before;
  decoder.cancel();
  return round(bytes / 1e6);
}

export async function* rows({ seconds }) {
  for (const [name, [size, write, readSize]] of Object.entries(INPUTS)) {
    const [tenth, whole] = [size / 10, size].map((each) => cutEvery(write(each), 1024));
    for (const engine of ["wasm", "ts"]) {
      equal(readSize(decode(whole, { engine })), size);
      const times = await race(
        { whole: () => decode(whole, { engine }) },
        { seconds, floors: { tenth: () => decode(tenth, { engine }) } },
      );
      yield {
        input: `${size.toLocaleString("en")} ${name}`,
        engine,
        ms: round(times.whole),
        "time ratio": round(times.whole / times.tenth),
        "MB held": await megabytesHeld(whole, engine),
        "MB held at a tenth": await megabytesHeld(tenth, engine),
      };
    }
  }
}
