// Puts every entry point of the installed package to work, the same way on every runtime.
import { createDecoder, fold, IncompleteStreamError, stream } from "deltafold";
import { toFrames } from "deltafold/frames";
import { openExchange, tap, transcode } from "deltafold/gateway";
import { createLiveArguments } from "deltafold/partial";
import { replay } from "deltafold/replay";
import { RequestError, writeRequest } from "deltafold/request";
import { fold as foldOnTs } from "deltafold/ts";
import bodies from "./bodies.js";

function readableOf(bytes) {
  return new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += 100) controller.enqueue(bytes.slice(at, at + 100));
      controller.close();
    },
  });
}

function probeRequest(completion) {
  const turns = [
    { role: "user", text: "A text that is long enough to be lifted out of its body. ".repeat(40) },
    { role: "assistant", completion },
  ];
  const { path, body } = writeRequest({ turns }, { wire: "anthropic", model: "m" });
  const exchange = openExchange(new TextEncoder().encode(JSON.stringify(body)), { path });
  let sharesError = false;
  try {
    openExchange(new Uint8Array(), { path });
  } catch (error) {
    sharesError = error instanceof RequestError;
  }
  return {
    sharesError,
    translated: JSON.parse(new TextDecoder().decode(exchange.translate({ wire: "openai-chat" }).body)),
  };
}

async function probeBody(bytes) {
  const meter = tap();
  const completion = await fold(readableOf(bytes).pipeThrough(meter));
  const live = createLiveArguments();
  for await (const item of stream(bytes)) live.push(item);
  const frames = [];
  for await (const frame of toFrames(stream(bytes))) frames.push(frame.frame?.type ?? frame.transcript.text);
  return {
    completion,
    frames,
    ...probeRequest(completion),
    metered: (await meter.completion).usage,
    live: [...live.calls.values()].map((call) => call.value),
    transcoded: (await fold(readableOf(bytes).pipeThrough(transcode({ to: "anthropic" })))).choice,
    replayed: replay([{ role: "assistant", completion }], { wire: "gemini" }).messages,
    sharesCore: await foldOnTs(bytes.subarray(0, 500)).catch((error) => error instanceof IncompleteStreamError),
  };
}

export async function probe() {
  const results = [];
  for (const body of bodies) results.push(await probeBody(Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0))));
  return JSON.stringify({ engine: createDecoder().engine, results });
}
