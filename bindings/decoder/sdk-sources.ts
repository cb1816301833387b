// How to read and close each kind of async iterable. A kind is recognized by its members, so no SDK is imported.
import { type Chunks, drainOrCancel, GRACE_MS, IteratorChunks, ignore, type Read } from "./chunks.js";

interface KnownMembers extends AsyncIterable<unknown> {
  // Node streams.
  destroy?(): unknown;
  on?(event: "error", listener: () => void): unknown;
  // OpenAI's and Anthropic's streams. The last three are on their `.stream()` helpers only.
  controller?: AbortController;
  ended?: boolean;
  errored?: unknown;
  done?(): Promise<void>;
  // Ollama's.
  abortController?: AbortController;
  abort?(): unknown;
  // Cohere's.
  iterMessages?: unknown;
  stream?: AsyncIterable<unknown>;
}

/** A `.stream()` helper runs ahead of its reader. Its iterator can drop an error that comes between two reads. */
class HelperChunks extends IteratorChunks {
  /** The iterator of a helper that has already ended never settles. */
  private readonly endedBeforeOpening: boolean;

  constructor(private readonly helper: KnownMembers) {
    super(helper[Symbol.asyncIterator](), () => helper.controller?.abort());
    this.endedBeforeOpening = helper.ended === true;
  }

  override async next(): Promise<Read> {
    const read = this.endedBeforeOpening ? { done: true } : await super.next();
    if (read.done && this.helper.errored) await this.helper.done?.();
    return read;
  }
}

class OllamaChunks extends IteratorChunks {
  constructor(source: KnownMembers) {
    super(source[Symbol.asyncIterator](), () => source.abort?.());
  }

  /** The SDK throws the line `{"error":"…"}` as a bare `Error`. A network failure has another name, or a code. */
  override next(): Promise<Read> {
    return super.next().catch((thrown) => {
      if (!(thrown instanceof Error) || thrown.name !== "Error" || "code" in thrown || thrown.cause) throw thrown;
      throw Object.assign(new Error(thrown.message), { error: { error: thrown.message } });
    });
  }

  /** The iterator ends at `done: true` without reading on, so it cannot tell whether the body has ended. */
  override finish(): void {
    this.next().catch(ignore);
    setTimeout(() => this.cancel(), GRACE_MS);
  }
}

/** The AWS SDK's `return` does not reach the response, which holds its connection until it is read to the end. */
class AwsChunks extends IteratorChunks {
  private sawMetadata = false;

  override async next(): Promise<Read> {
    const read = await super.next();
    if (read.done) return read;
    // A caller's own iterable can look like the SDK's, and its `value` may be a getter, so it is read once.
    const { value } = read;
    this.sawMetadata ||= typeof value === "object" && value !== null && ("metadata" in value || "chunk" in value);
    return { value };
  }

  override finish(): void {
    if (this.sawMetadata) drainOrCancel(this);
    else this.cancel();
  }
}

function asIterable(chunks: Chunks): AsyncIterable<unknown> {
  const iterator: AsyncIterator<unknown> = {
    next: () => chunks.next() as Promise<IteratorResult<unknown>>,
    return: async () => {
      chunks.finish();
      return { done: true, value: undefined };
    },
  };
  return { [Symbol.asyncIterator]: () => iterator };
}

/** `openBody` opens the byte stream inside an SDK's iterable. */
export function openIterable(source: KnownMembers, openBody: (body: AsyncIterable<Uint8Array>) => Chunks): Chunks {
  if (typeof source.iterMessages === "function" && source.stream) {
    // Cohere's `controller` is connected to nothing, and iterating locks the body. So the body is opened here first.
    const body = openBody(source.stream as AsyncIterable<Uint8Array>);
    source.stream = asIterable(body);
    return new IteratorChunks(source[Symbol.asyncIterator](), () => body.cancel());
  }
  if (source.controller && typeof source.done === "function") return new HelperChunks(source);
  if (source.abortController && typeof source.abort === "function") return new OllamaChunks(source);
  const iterator = source[Symbol.asyncIterator]();
  const abort = abortOf(source);
  // The AWS SDK returns an object with no member but its iterator method.
  const mayBeAws = !abort && Reflect.ownKeys(source).length === 1 && Object.hasOwn(source, Symbol.asyncIterator);
  return mayBeAws ? new AwsChunks(iterator) : new IteratorChunks(iterator, abort);
}

function abortOf(source: KnownMembers): (() => unknown) | undefined {
  if (typeof source.destroy === "function") {
    return () => {
      // undici's bodies emit an error when destroyed, which would be uncaught before the first read.
      source.on?.("error", ignore);
      source.destroy?.();
    };
  }
  if (typeof source.controller?.abort === "function") return () => source.controller?.abort();
  return typeof source.abort === "function" ? () => source.abort?.() : undefined;
}
