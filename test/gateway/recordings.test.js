import { expect, test } from "vitest";
import { cutEvery, syntheticBody } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";
import { blankMadeUp } from "../support/minted.js";
import { loadRecordings } from "../support/recordings.js";
import { WIRES } from "../support/synthetic.js";
import { CLIENT_WIRES, essence, eventsOf, readWithSdk, transcodeChunks } from "./support.js";

const synthetic = WIRES.map((wire) => ({ name: `synthetic ${wire}`, bytes: syntheticBody(wire) }));
const streams = [...synthetic, ...loadRecordings()];

const reasoningOf = ({ choice }) =>
  choice
    .flatMap((part) => part.content ?? [])
    .map((piece) => piece.text ?? "")
    .join("");
const comparable = (text) => JSON.stringify(eventsOf(text), blankMadeUp);

test.each(streams)("$name crosses to every target", async ({ bytes }) => {
  // Deltas cannot be taken back, so they stand even where a closing item contradicts them.
  const streamedText = decodeChunks([bytes])
    .items.map((item) => item.text ?? "")
    .join("");
  for (const to of CLIENT_WIRES) {
    const { bytes: output, text, completion } = transcodeChunks(cutEvery(bytes, 1500), { to, engine: "wasm" });
    expect(comparable(text)).toBe(comparable(transcodeChunks([bytes], { to, engine: "ts" }).text));
    const back = decodeChunks([output], { wire: to }).completion;
    const losesCall =
      completion.errors.some((error) => error.internalCallId) && completion.final?.finishReason !== "length";
    if (completion.status !== "complete" || losesCall) {
      expect(back.status).toBe("failed");
      await expect(readWithSdk(to, output)).rejects.toThrow();
      continue;
    }
    const expected = { ...essence(completion), text: streamedText };
    expect(await readWithSdk(to, output)).toStrictEqual(expected);
    expect(essence(back)).toStrictEqual(expected);
    expect(reasoningOf(back)).toBe(reasoningOf(completion));
    // No client wire has every counter.
    const { cacheWrite1hTokens: _, extraPasses: __, ...counters } = completion.final.usage;
    const reasoningTokens = Math.min(counters.reasoningTokens, counters.outputTokens);
    expect(back.usage).toStrictEqual({ ...counters, ...(to === "gemini" && { cacheWriteTokens: 0, reasoningTokens }) });
  }
});

test.each(streams)("$name, cut halfway, makes every SDK reject", async ({ bytes }) => {
  for (const to of CLIENT_WIRES) {
    // On a very short stream, half of the bytes can hold the finish reason.
    let cut = { completion: { status: "complete" } };
    for (let length = bytes.length >> 1; cut.completion.status === "complete"; length >>= 1) {
      cut = transcodeChunks([bytes.subarray(0, length)], { to });
    }
    await expect(readWithSdk(to, cut.bytes)).rejects.toThrow(
      JSON.stringify(cut.completion.errors.at(-1).message).slice(1, 12),
    );
  }
});
