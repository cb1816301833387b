import { requestIdOf } from "../decoder/http-error.js";
import { Sealer } from "../envelope/seal.js";
import type { Completion } from "../model/completion.js";
import { encodeUtf8 } from "../util/utf8.js";
import { CLIENTS } from "../wires/clients.js";
import type { ClientView } from "./client-view.js";
import { answerHeaders, errorAnswer, type WholeAnswer } from "./error-response.js";
import { headerOf, passedHeaders, type UpstreamHead } from "./headers.js";
import { IdleTimer } from "./idle-timer.js";
import { Meter } from "./meter.js";
import type { AnswerPlan, AnswerSink, Destination, Responder, RespondOptions } from "./responder.js";
import { StreamTranscoder } from "./transcoder.js";
import { wholeAnswer } from "./whole-answer.js";

const KEEP_ALIVE_MS = 15_000;
const NO_BYTES = new Uint8Array(0);
/** Bytes that are written sooner reach the client in one read with those before them. */
const LAST_CHUNK_DELAY_MS = 50;

abstract class BaseResponder<Converter extends Meter | StreamTranscoder> implements Responder {
  finished = false;
  protected timer: IdleTimer | undefined;
  protected readonly sink: AnswerSink;

  constructor(
    protected readonly converter: Converter,
    protected readonly destination: Destination,
  ) {
    this.sink = destination.sink;
  }

  push(chunk: Uint8Array): void {
    if (!this.finished) this.take(this.converter.push(chunk), "chunk");
  }

  end(): void {
    if (!this.finished) this.take(this.converter.end(), "end");
  }

  fail(reason: unknown): void {
    if (!this.finished) this.take(this.converter.sourceFailed(reason), "failure");
  }

  [Symbol.dispose](): void {
    if (this.finished) return;
    this.converter[Symbol.dispose]();
    this.finish(this.converter.completion());
  }

  /** Takes what the converter returned for an event of the upstream. */
  protected abstract take(bytes: Uint8Array, event: "chunk" | "end" | "failure"): void;

  protected finish(completion: Completion): void {
    this.finished = true;
    this.timer?.stop();
    this.destination.report(completion);
  }

  protected sendWhole({ status, headers, json }: WholeAnswer): void {
    const bytes = encodeUtf8(json);
    this.sink.writeHead(status, { ...headers, "content-length": `${bytes.length}` });
    this.sink.end(bytes);
  }
}

/** Forwards the upstream's answer untouched, and meters it. */
class PassingResponder extends BaseResponder<Meter> {
  protected take(bytes: Uint8Array, event: "chunk" | "end" | "failure"): void {
    if (event === "chunk") {
      this.sink.write(bytes);
      return;
    }
    const completion = this.converter.completion();
    this.finish(completion);
    if (event === "end" || completion.status === "complete") this.sink.end(NO_BYTES);
    else this.sink.destroy();
  }
}

/** Reads the upstream's answer to its end, and then sends one response or one error. */
class WholeResponder extends BaseResponder<Meter> {
  constructor(
    meter: Meter,
    destination: Destination,
    private readonly client: ClientView,
    patienceMs: number | undefined,
  ) {
    super(meter, destination);
    if (patienceMs !== undefined) this.timer = new IdleTimer(patienceMs, () => this.end());
  }

  protected take(): void {
    if (!this.converter.hasEnded) return;
    const { wire } = this.destination;
    const completion = this.converter.completion();
    const answer = wholeAnswer(completion, wire, CLIENTS[wire].response, this.client);
    const headers = answerHeaders(wire, "application/json", completion.final?.providerRequestId);
    this.finish(completion);
    this.sendWhole(typeof answer === "string" ? { status: 200, headers, json: answer } : errorAnswer(answer, wire));
  }
}

/** Transcodes. The status goes out with the first content or keep-alive, so that an earlier error can still set it. */
class StreamResponder extends BaseResponder<StreamTranscoder> {
  private headSent = false;

  constructor(
    transcoder: StreamTranscoder,
    destination: Destination,
    private readonly requestId: string | undefined,
    keepAliveMs: number,
  ) {
    super(transcoder, destination);
    this.timer = new IdleTimer(keepAliveMs, () => this.sink.writableNeedDrain || this.write(transcoder.keepAlive()));
  }

  protected take(bytes: Uint8Array): void {
    const { result, started } = this.converter;
    if (!result) {
      if (bytes.length > 0) this.write(bytes);
      return;
    }
    const { wire } = this.destination;
    const { failure } = result.outcome;
    this.finish(result.completion);
    if (failure && !started) {
      this.sendWhole(errorAnswer(failure, wire));
      return;
    }
    this.write(bytes);
    if (failure && CLIENTS[wire].error.repeatsBare) {
      setTimeout(() => this.sink.end(encodeUtf8(errorAnswer(failure, wire).json)), LAST_CHUNK_DELAY_MS);
    } else {
      this.sink.end(NO_BYTES);
    }
  }

  private write(bytes: Uint8Array): void {
    if (!this.headSent) {
      this.headSent = true;
      const headers = answerHeaders(this.destination.wire, "text/event-stream", this.requestId);
      headers["cache-control"] = "no-cache";
      headers["x-accel-buffering"] = "no";
      this.sink.writeHead(200, headers);
    }
    this.timer?.reset();
    this.sink.write(bytes);
  }
}

/** Whether a response has the form that the client asked for. One with status 204 or 205 can have no body. */
function hasForm({ status, headers }: UpstreamHead, stream: boolean): boolean {
  const type = stream ? /^text\/event-stream/i : /^application\/json/i;
  return status !== 204 && status !== 205 && type.test(headerOf(headers, "content-type") ?? "");
}

export function createResponder(
  plan: AnswerPlan,
  upstream: UpstreamHead,
  destination: Destination,
  { keepAliveMs = KEEP_ALIVE_MS, thinkTags, reasoningTags, keepUnknown, limits }: RespondOptions,
): Responder {
  if (!(keepAliveMs > 0)) throw new RangeError(`keepAliveMs must be more than 0, got ${keepAliveMs}`);
  const { wire: to, stream, usageChunk, model, usedCallIds, aliases, sealsAs } = plan;
  const { wire, provider, engine } = plan.decode;
  const { status } = upstream;
  const headers = { get: (name: string) => headerOf(upstream.headers, name) } as Headers;
  const response = { status, headers };
  // Written out, since spreading an object into a larger one takes V8 microseconds.
  const options = {
    to,
    usageChunk,
    wire,
    provider,
    engine,
    thinkTags,
    reasoningTags,
    keepUnknown,
    limits,
    response,
    events: true,
  };
  const client = { model, usedCallIds, aliases, sealer: sealsAs && new Sealer(CLIENTS[to].envelope, sealsAs) };
  // A refusal whose body stalls is answered with what has come, since its status is what the client needs.
  if (status < 200 || status > 299) return new WholeResponder(new Meter(options), destination, client, keepAliveMs);
  if (plan.passed && hasForm(upstream, stream)) {
    const responder = new PassingResponder(new Meter(options), destination);
    destination.sink.writeHead(status, passedHeaders(upstream.headers));
    destination.sink.flushHeaders();
    return responder;
  }
  if (!stream) return new WholeResponder(new Meter(options), destination, client, undefined);
  return new StreamResponder(new StreamTranscoder(options, client), destination, requestIdOf(headers), keepAliveMs);
}
