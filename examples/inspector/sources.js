// What the page makes of the files or the text that it was given, as plain data with no key in it.
import { CaptureReader, collectingSink, KeyMask, keysInJson, keysInText } from "deltafold/captures";
import { inspect } from "./inspect.js";
import { findRequest } from "./request.js";

function readSource({ name, bytes }, keys) {
  const request = findRequest(bytes);
  if (request) {
    keys.add(keysInJson(request.body));
    return { name, streams: [], request };
  }
  const streams = [];
  const reader = new CaptureReader(collectingSink(streams), keys);
  try {
    reader.push(bytes);
    reader.end();
    return { name, streams, hasHar: reader.hasHar };
  } catch (error) {
    // The reader stopped early, and the box shows the rest too.
    if (!reader.hasHar) keys.add(keysInText(new TextDecoder().decode(bytes)));
    return { name, streams, hasHar: reader.hasHar, problem: error.message };
  }
}

/** Each source is `{ name, bytes }`. A key that one of them states is masked in all. */
export function readSources(sources) {
  const keys = new KeyMask();
  const read = sources.map((source) => readSource(source, keys));
  const isAlone = read.length === 1;
  const named = (name, text) => keys.text([!isAlone && name, text].filter(Boolean).join(": "));
  const streams = read.flatMap(({ name, streams }) => streams.map((stream) => ({ ...stream, name, keys })));
  // Decoding finds the keys that errors quote and that models write, so it comes before anything is shown.
  const hasKeyInPieces = streams.map((stream) => inspect(stream, {}).hasMaskedDelta).includes(true);
  const problems = read.flatMap(({ name, problem, request }) => {
    const text = request && !isAlone ? "This is a request. Give it alone to see its translation." : problem;
    return text ? [named(name, text)] : [];
  });
  const request = isAlone ? read[0].request : undefined;
  return {
    keys,
    problems,
    streams: streams.map((stream) => ({ ...stream, label: named(stream.name, stream.label) })),
    request: request && { wire: request.wire, text: keys.text(request.text) },
    // A HAR file also holds other sites' traffic, and bodies in base64.
    hidesText: hasKeyInPieces || read.some(({ hasHar }) => hasHar),
  };
}
