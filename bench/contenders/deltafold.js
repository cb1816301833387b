import { createDecoder, stream } from "../../dist/index.js";

/** A decoder that looks at every item, with the wire detected. */
export function openDecoder(options) {
  const decoder = createDecoder(options);
  let finals = 0;
  return {
    push(chunk) {
      for (const item of decoder.push(chunk)) if (item.type === "final") finals++;
    },
    finish() {
      for (const item of decoder.end()) if (item.type === "final") finals++;
      const completion = decoder.completion();
      if (options.events !== false && finals !== (completion.final ? 1 : 0))
        throw new Error("The items lack their final");
      return completion;
    },
  };
}

/** From creation through `completion()`. */
export function decode(chunks, options) {
  const { push, finish } = openDecoder(options);
  for (const chunk of chunks) push(chunk);
  return finish();
}

export async function iterate(readable) {
  const reply = stream(readable);
  let last;
  for await (const item of reply) last = item;
  if (last.type !== "final") throw new Error("The items lack their final");
  return reply.completion();
}

/** What every contender must agree on. Results that are no `Completion` have this form already. */
export function summarize(result) {
  if (Array.isArray(result)) return result.map(summarize);
  if (!result.choice) return result;
  const parts = (type) => result.choice.filter((part) => part.type === type);
  const words = (pieces) => pieces.map((piece) => piece.text ?? "").join("");
  return {
    text: words(parts("text")),
    reasoning: words(parts("reasoning").flatMap((part) => part.content)),
    calls: parts("tool-call").map((call) => ({ name: call.function.name, arguments: call.function.arguments })),
  };
}

/** The share of frames that the Wasm engine took without `JSON.parse`, counted outside any timing. */
export function fastPathShare(streams) {
  const { parse } = JSON;
  let parses = 0;
  let frames = 0;
  let fast = 0;
  JSON.parse = (text) => {
    parses++;
    return parse(text);
  };
  for (const { frames: chunks } of streams) {
    const decoder = createDecoder({ engine: "wasm" });
    for (const frame of chunks) {
      parses = 0;
      if (decoder.push(frame).length > 0 && parses === 0) fast++;
      frames++;
    }
    decoder.end();
  }
  JSON.parse = parse;
  return fast / frames;
}
