import { describe, expect, test, vi } from "vitest";
import { tap, transcode } from "../../bindings/gateway/index.js";
import { concat, syntheticChunks, utf8 } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";
import { seeded } from "../support/random.js";
import { collect, idle, watchedStream } from "../support/sources.js";
import { WIRES } from "../support/synthetic.js";

const chunks = syntheticChunks("openai-chat");

describe("tap", () => {
  test.each(WIRES)("forwards %s untouched and meters it", async (wire) => {
    const [frames, meter] = [syntheticChunks(wire), tap({ content: false })];
    expect(await collect(watchedStream(frames).readable.pipeThrough(meter))).toStrictEqual(syntheticChunks(wire));
    expect(await meter.completion).toMatchObject({
      status: "complete",
      choice: [],
      usage: { inputTokens: 21, outputTokens: 34 },
    });
  });

  test("forwards garbage, and what follows a limit or the end, untouched", async () => {
    const random = seeded(5);
    const noise = () => Array.from({ length: 20 }, () => Uint8Array.from({ length: random(300) }, () => random(256)));
    const bodies = [[utf8("<html>"), ...noise()], [...chunks, ...noise()], ...Array.from({ length: 50 }, noise)];
    for (const body of bodies) {
      const expected = body.map((chunk) => chunk.slice());
      expect(
        await collect(watchedStream(body).readable.pipeThrough(tap({ limits: { frameBytes: 400 } }))),
      ).toStrictEqual(expected);
    }
  });

  test("breaks as its source did, after all that came before", async () => {
    const [meter, received] = [tap(), []];
    const output = watchedStream(chunks.slice(0, 7), new Error("reset")).readable.pipeThrough(meter);
    await expect(collect(output, received)).rejects.toThrow("reset");
    expect(received).toStrictEqual(chunks.slice(0, 7));
    expect(await meter.completion).toMatchObject({ status: "failed", errors: [{ code: "transport" }] });
  });
});

test("transcode tells the client in its own wire when the source breaks", async () => {
  const bridge = transcode({ to: "anthropic" });
  const output = await collect(watchedStream(chunks.slice(0, 7), new Error("reset")).readable.pipeThrough(bridge));
  const { completion } = decodeChunks([concat(output)]);
  expect(completion).toMatchObject({
    status: "failed",
    errors: [{ code: "provider", message: "The source failed: reset" }],
  });
  expect(completion.choice).toStrictEqual((await bridge.completion).choice.map((part) => ({ ...part })));
});

describe.each([
  ["tap", tap],
  ["transcode", () => transcode({ to: "openai-responses" })],
])("%s", (_, open) => {
  test("reads no further ahead than a pipe does", async () => {
    const source = watchedStream(chunks);
    const reader = source.readable.pipeThrough(open()).getReader();
    await reader.read();
    await idle();
    expect(source.pulls).toBeLessThanOrEqual(3);
  });

  test.each([1, chunks.length - 1])(
    "cancels the source when the client hangs up, with %d chunks sent",
    async (count) => {
      const [source, pair] = [watchedStream(chunks.slice(1, count + 1).slice(0, 9), "hang"), open()];
      const reader = source.readable.pipeThrough(pair).getReader();
      await reader.read();
      await reader.cancel();
      await idle();
      expect([source.cancelled, (await pair.completion).status]).toStrictEqual([true, "cancelled"]);
    },
  );

  test("resolves its completion on an abort that nobody is reading", async () => {
    const pair = open();
    const writer = pair.writable.getWriter();
    writer.write(chunks[0]).catch(() => {});
    await idle();
    await writer.abort(new Error("gone"));
    expect((await pair.completion).status).toBe("failed");
  });
});

describe("once the message has ended", () => {
  const failed = [...chunks.slice(0, 7), utf8('data: {"error":{"message":"Busy"}}\n\n')];

  test.each([
    ["complete", chunks],
    ["failed", failed],
  ])("as %s, transcode ends without the socket, and then cancels it", async (status, sent) => {
    const [source, bridge] = [watchedStream(sent, "hang"), transcode({ to: "anthropic" })];
    const output = await collect(source.readable.pipeThrough(bridge));
    expect([decodeChunks(output).completion.status, (await bridge.completion).status]).toStrictEqual([status, status]);
    await vi.waitFor(() => expect(source.cancelled).toBe(true), 5000);
  });

  test("transcode lets an upstream that is about to end do so", async () => {
    const [source, bridge] = [watchedStream([...chunks, utf8("\n"), utf8("\n")]), transcode({ to: "anthropic" })];
    await Promise.all([source.readable.pipeTo(bridge.writable), collect(bridge.readable)]);
    expect([source.cancelled, source.pulls]).toStrictEqual([false, chunks.length + 2]);
  });

  test("transcode cancels an upstream that keeps sending", async () => {
    const source = watchedStream([...chunks, ...Array(5000).fill(utf8(": ping\n\n"))]);
    await collect(source.readable.pipeThrough(transcode({ to: "anthropic" })));
    await vi.waitFor(() => expect(source.cancelled).toBe(true), 5000);
  });
});
