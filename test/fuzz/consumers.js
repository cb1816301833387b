// Each way in which users read a stream. A consumer returns { completion, calls, succeeded, text, read }: the message,
// then what it was handed on the way, and how many bytes of the body are known to have reached the decoder.

/** A source that sends its chunks and then does what `ending` says. `onStall` runs when a read finds it hanging. */
export class FaultySource {
  sent = 0;
  onStall = () => {};

  constructor(chunks, ending) {
    this.chunks = chunks.values();
    this.ending = ending;
    this.released = new Promise((resolve) => {
      this.release = resolve;
    });
  }

  async next() {
    const read = this.chunks.next();
    if (!read.done) {
      this.sent += read.value.length;
      return read;
    }
    if (this.ending !== "close" && this.ending !== "throw") {
      setImmediate(() => this.onStall());
      return new Promise(() => {});
    }
    this.release();
    if (this.ending === "throw") throw new TypeError("terminated");
    return read;
  }

  readable() {
    const pull = async (controller) => {
      const { done, value } = await this.next();
      if (done) controller.close();
      else controller.enqueue(value);
    };
    return new ReadableStream({ pull, cancel: this.release }, { highWaterMark: 0 });
  }

  inAnyForm(random) {
    const iterator = { next: () => this.next(), return: async () => this.release() };
    return [
      () => this.readable(),
      () => new Response(this.readable()),
      () => ({ [Symbol.asyncIterator]: () => iterator }),
    ][random(3)]();
  }
}

const quits = ({ ending }) => ending === "abort" || ending === "leave";
/** How many items or chunks a consumer takes before it leaves. One that aborts waits for the source to hang. */
const patience = ({ ending }, random) => (ending === "leave" ? 1 + random(40) : Infinity);

export function summarize(items) {
  return {
    calls: items.flatMap((item) => item.toolCall ?? []),
    succeeded: items.some((item) => item.type === "final"),
    text: items.map((item) => (item.type === "text" ? item.text : "")).join(""),
  };
}

async function viaStream(api, source, options, random) {
  const abort = new AbortController();
  const stream = api.stream(source.inAnyForm(random), { ...options, signal: abort.signal });
  if (quits(source)) source.onStall = () => (source.ending === "abort" ? abort.abort() : stream.cancel());
  const wanted = patience(source, random);
  const items = [];
  for await (const item of stream) if (items.push(item) >= wanted) break;
  return { ...summarize(items), completion: stream.completion(), read: source.sent, sawAll: items.length < wanted };
}

/** Pipes the source through a gateway stream, and returns its output. */
async function pipe(gateway, source, random) {
  const abort = new AbortController();
  const reader = source.readable().pipeThrough(gateway, { signal: abort.signal }).getReader();
  if (quits(source))
    source.onStall = () => (source.ending === "abort" ? abort.abort() : reader.cancel().catch(() => {}));
  const wanted = patience(source, random);
  const chunks = [];
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read())
      if (chunks.push(read.value) >= wanted) await reader.cancel();
  } catch (error) {
    // `tap` fails as its source did.
    if (error.message !== "terminated" && error !== abort.signal.reason) throw error;
  }
  return { output: Buffer.concat(chunks), completion: await gateway.completion, sawAll: chunks.length < wanted };
}

async function viaTap(api, source, options, random) {
  const { output, completion, sawAll } = await pipe(api.tap(options), source, random);
  return { completion, calls: [], forwarded: output, read: sawAll ? source.sent : output.length };
}

const TARGETS = ["openai-chat", "openai-responses", "anthropic", "gemini"];

async function viaTranscode(api, source, options, random) {
  const to = TARGETS[random(TARGETS.length)];
  const { output, completion, sawAll } = await pipe(api.transcode({ ...options, to }), source, random);
  const client = api.createDecoder({ engine: "ts", wire: to });
  const seen = summarize([...client.push(output), ...client.end()]);
  // A pipe reads ahead, so what reached the decoder of a client that left is unknown.
  return { ...seen, to, completion, read: sawAll ? source.sent : 0, sawAll: sawAll && source.ending !== "leave" };
}

async function viaStage(api, source, options, random) {
  const frames = [];
  let failure;
  const stage = api.createStage({
    generate: () => source.inAnyForm(random),
    decode: options,
    onError(error) {
      failure ??= error.completion;
      if (error.completion) setImmediate(() => stage.close());
    },
  });
  source.onStall = () => {
    if (source.ending === "abort") stage.interrupt();
    if (quits(source)) setImmediate(() => stage.close());
  };
  const wanted = patience(source, random);
  await stage.send({ type: "transcript", transcript: { role: "user", text: "Go", final: true, stable: 2 } });
  for await (const frame of stage.frames)
    if (frames.push(frame) >= wanted || frame.frame?.type === "generation-finished") stage.close();
  const succeeded = frames.some(({ frame }) => frame?.type === "generation-finished");
  const recorded = stage.history.find((turn) => turn.role === "assistant")?.completion;
  return {
    // The history of an answer that was cut keeps only what the user heard.
    completion: failure ?? recorded ?? { status: "cancelled", choice: [], errors: [] },
    calls: frames.flatMap(({ frame }) => frame?.toolCall ?? []),
    succeeded,
    text: frames.findLast((frame) => frame.transcript)?.transcript.text ?? "",
    read: failure || succeeded ? source.sent : 0,
    sawAll: succeeded,
  };
}

export const CONSUMERS = { stream: viaStream, tap: viaTap, transcode: viaTranscode, stage: viaStage };
