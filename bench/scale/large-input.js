// Decodes one large input in a fresh process, since Wasm memory never shrinks, and prints its time and memory.
import { equal } from "node:assert";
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
import { median } from "../lib/measure.js";
import { largeChunks } from "../lib/workloads.js";
import { heldBytes } from "./memory.js";

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const countParts = ({ choice }) => choice.length;

/** How to write a body of some size, and how to read that size back from its completion. */
const INPUTS = {
  "bytes in one frame": [(size) => chatBody(says("x".repeat(size)), finish()), ({ choice }) => choice[0].text.length],
  "one-character argument deltas": [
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
    (size) =>
      chatBody(
        repeat(size, (index) => [callStart(index, `c${index}`), callPiece(index, "{}")]),
        finish(),
      ),
    countParts,
  ],
  parts: [
    (size) =>
      anthropicBody(
        messageStart(),
        repeat(size, (index) => block(index, { type: "thinking" }, { type: "thinking_delta", thinking: "x" })),
        messageEnd(),
      ),
    countParts,
  ],
};

const { createDecoder } = await import("../../dist/index.js");
const [name, size, engine] = JSON.parse(process.argv[2]);
const [write, measure] = INPUTS[name];
const chunks = largeChunks({ bytes: write(size) }, 1024);

function feed() {
  const decoder = createDecoder({ engine });
  for (const chunk of chunks) decoder.push(chunk);
  return decoder;
}

createDecoder({ engine }).cancel();
const before = await heldBytes();
const first = feed();
const bytes = (await heldBytes()) - before;
first.end();
equal(measure(first.completion()), size);

const times = [];
for (const end = performance.now() + 1000; times.length < 5 || performance.now() < end; ) {
  const start = performance.now();
  const decoder = feed();
  decoder.end();
  decoder.completion();
  times.push(performance.now() - start);
}
console.log(JSON.stringify({ bytes, milliseconds: median(times) }));
