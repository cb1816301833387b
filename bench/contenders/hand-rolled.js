// The loop that people write for themselves: frame, `JSON.parse`, `+=`. It checks nothing, and returns no events.
import { EventStreamCodec } from "@smithy/eventstream-codec";
import { createParser } from "eventsource-parser";
import { FOLDS } from "./folds.js";

const payloadDecoder = new TextDecoder();
const codec = new EventStreamCodec(
  (bytes) => payloadDecoder.decode(bytes),
  (text) => new TextEncoder().encode(text),
);

const emptyMessage = () => ({ text: "", reasoning: "", calls: [], usage: undefined, finish: undefined });

function finished({ text, reasoning, calls }) {
  const parsed = calls.flatMap(({ name, json, arguments: value }) => ({
    name,
    arguments: value ?? JSON.parse(json || "{}"),
  }));
  return { text, reasoning, calls: parsed };
}

function eventStreamFeed(onEvent) {
  let rest;
  return (chunk) => {
    let bytes = chunk;
    if (rest) {
      bytes = new Uint8Array(rest.length + chunk.length);
      bytes.set(rest);
      bytes.set(chunk, rest.length);
    }
    let at = 0;
    while (at + 4 <= bytes.length) {
      const end = at + ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]);
      if (end > bytes.length) break;
      const { headers, body } = codec.decode(bytes.subarray(at, end));
      onEvent(JSON.parse(payloadDecoder.decode(body)), headers[":event-type"].value);
      at = end;
    }
    rest = at < bytes.length ? bytes.subarray(at) : undefined;
  };
}

/** A function that takes chunks, and calls `onEvent` with each parsed frame. */
export function createFeed(wire, onEvent) {
  if (wire === "bedrock") return eventStreamFeed(onEvent);
  const decoder = new TextDecoder();
  if (wire !== "ollama") {
    const parser = createParser({ onEvent: ({ data }) => data !== "[DONE]" && onEvent(JSON.parse(data)) });
    return (chunk) => parser.feed(decoder.decode(chunk, { stream: true }));
  }
  let rest = "";
  return (chunk) => {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line) onEvent(JSON.parse(line));
  };
}

export function openLoop(wire) {
  const message = emptyMessage();
  const fold = FOLDS[wire];
  return { push: createFeed(wire, (event, name) => fold(message, event, name)), finish: () => finished(message) };
}

export function handRolled(wire, chunks) {
  const { push, finish } = openLoop(wire);
  for (const chunk of chunks) push(chunk);
  return finish();
}

export async function handRolledAsync(wire, readable) {
  const { push, finish } = openLoop(wire);
  const reader = readable.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) push(read.value);
  return finish();
}

/** Yields each fragment as it comes, and then the message. */
export async function* handRolledItems(wire, readable) {
  const message = emptyMessage();
  const fold = FOLDS[wire];
  const items = [];
  const feed = createFeed(wire, (event, name) => {
    const text = fold(message, event, name);
    if (text) items.push({ type: "delta", text });
  });
  const reader = readable.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    feed(read.value);
    for (const item of items) yield item;
    items.length = 0;
  }
  yield { type: "final", message: finished(message) };
}
