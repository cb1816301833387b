import type { ClientError } from "../codec/answer/client-error.js";
import { closesJson } from "../codec/answer/json-text.js";
import { StreamDecoder } from "../decoder/decoder.js";
import { requestIdOf } from "../decoder/http-error.js";
import { Carry } from "../engines/framing/carry.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import { Sealer, SignatureSealer } from "../envelope/seal.js";
import type { Completion } from "../model/completion.js";
import { CLIENTS } from "../wires/clients.js";
import type { ClientView } from "./client-view.js";
import { requestIdHeaders } from "./error-response.js";
import { Forwarder } from "./forwarder.js";
import { headerOf, passedHeaders, type UpstreamHead } from "./headers.js";
import type { AnswerPlan, Responder, RespondOptions } from "./plan.js";
import type { Attempt, Reply } from "./reply.js";
import { withoutSecret } from "./secret.js";
import { Sequencer } from "./sequencer.js";
import { ownAnswer, wholeAnswer } from "./whole-answer.js";

/** A longer delay overflows a timer, which then fires at once. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** How long a body may stay open and silent once its answer is whole. */
const END_PATIENCE_MS = 1000;

/** Where one attempt's answer and its completion go. */
interface Destination {
  readonly reply: Reply;
  /** Whether a failure before any content leaves the reply open for another attempt. */
  readonly failsOver: boolean;
  readonly report: (completion: Completion) => void;
}

function viewOf({ wire, model, usedCallIds, aliases, sealsAs, decode }: AnswerPlan): ClientView {
  const { envelope } = CLIENTS[wire];
  const isOwnWire = decode.wire === wire;
  const sealer = sealsAs && !isOwnWire ? new Sealer(envelope, sealsAs) : undefined;
  const signatures = sealsAs && isOwnWire ? new SignatureSealer(envelope, sealsAs) : undefined;
  return { model, isOwnWire, usedCallIds, aliases, sealer, signatures };
}

/** Reads one upstream's answer for a client. It sends on the upstream's own bytes where it can, and rewrites the rest. */
export class AnswerResponder implements Responder, Attempt {
  finished = false;
  /** Under `failsOver`: why the attempt failed with nothing written. `reply.fail` takes it, if no other is to follow. */
  failure: ClientError | undefined;
  private readonly reply: Reply;
  private readonly client: ClientView;
  private readonly decoder: StreamDecoder;
  /** Absent if the client gets one JSON text: a whole answer, or a refusal. */
  private readonly sequencer: Sequencer | undefined;
  /** The same object, on the client's own wire. */
  private readonly forwarder: Forwarder | undefined;
  /** The upstream's bytes, while they may be one JSON text, or the client's whole answer. */
  private body: Carry | undefined = new Carry();
  /** Whether those bytes go to the client as they are, if they are a sound response. */
  private readonly passesBody: boolean;
  private readonly isRefusal: boolean;
  private readonly headers: Record<string, string>;
  private readonly drainMs: number;
  private drainTimer: ReturnType<typeof setTimeout> | undefined;
  private endTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly plan: AnswerPlan,
    upstream: UpstreamHead,
    private readonly destination: Destination,
    { drainMs = 0, thinkTags, reasoningTags, keepUnknown, limits }: RespondOptions,
  ) {
    if (!(drainMs >= 0)) throw new RangeError(`drainMs must be 0 or more, got ${drainMs}`);
    const { reply } = destination;
    const { wire, provider, engine } = plan.decode;
    const { status } = upstream;
    const headers = { get: (name: string) => headerOf(upstream.headers, name) } as Headers;
    this.reply = reply;
    this.drainMs = Math.min(drainMs, MAX_DELAY_MS);
    this.client = viewOf(plan);
    this.isRefusal = status < 200 || status > 299;
    const events = plan.stream && !this.isRefusal;
    this.forwarder = events && plan.passed ? new Forwarder(reply, plan, this.client) : undefined;
    this.sequencer = events ? (this.forwarder ?? new Sequencer(reply.writer, plan.wire, this.client)) : undefined;
    this.passesBody = plan.passed && !plan.stream && !this.isRefusal;
    const passed = passedHeaders(upstream.headers, this.client.isOwnWire);
    this.headers = withoutSecret({ ...requestIdHeaders(plan.wire, requestIdOf(headers)), ...passed }, plan.secret);
    // Written out, since spreading an object into a larger one takes V8 microseconds.
    const response = { status, headers };
    const options = {
      wire,
      provider,
      engine,
      thinkTags,
      reasoningTags,
      keepUnknown,
      limits,
      response,
      events,
    };
    this.decoder = new StreamDecoder(openDefaultEngine, options, this.sequencer);
    this.decoder.message.outputLimit = plan.outputLimit;
    this.forwarder?.readWith(this.decoder);
    reply.headers = this.headers;
    reply.attempt = this;
    if (reply.closed) this[Symbol.dispose]();
  }

  /** Whether nothing is due but the upstream's end signal, which is then waited for only briefly. */
  get awaitsEnd(): boolean {
    return !this.finished && this.decoder.awaits !== undefined;
  }

  /** Whether the client's stream has content, after which no other upstream can answer. */
  get hasContent(): boolean {
    return this.sequencer?.started === true;
  }

  push(chunk: Uint8Array): void {
    if (this.finished) return;
    try {
      const bytes = chunk instanceof Uint8Array ? chunk : this.decoder.toBytes(chunk);
      if (!this.forwarder) this.decoder.push(bytes);
      else if (this.forwarder.push(bytes)) this.reply.write(bytes);
      if (this.body) this.keep(this.body, bytes);
      this.advance();
    } catch (error) {
      this.breakOff(error);
    }
  }

  end(): void {
    this.endBody(() => this.decoder.end());
  }

  fail(reason: unknown): void {
    // After the last event, it does not matter how the connection closes.
    if (this.decoder.awaits === "close" || this.hasWholeBody()) this.end();
    else this.endBody(() => this.decoder.sourceFailed(reason));
  }

  idle(): void {
    if (this.isRefusal) {
      // Its body has stalled, and its status is what the client needs.
      this.end();
    } else if (this.sequencer) {
      // A snapshot makes the Wasm engine hand over the text that it has matched, which a keep-alive may have to restate.
      this.decoder.completion();
      this.sequencer.keepAlive();
    }
  }

  [Symbol.dispose](): void {
    if (this.failure || this.drainTimer !== undefined) return;
    if (this.drainMs > 0 && !this.finished) this.drainTimer = setTimeout(() => this.cancel(), this.drainMs);
    else this.cancel();
    this.reply[Symbol.dispose]();
  }

  /** Stops at once, also while it drains. */
  cancel(): void {
    if (this.finished) return;
    this.decoder.cancel();
    this.finish(this.completion());
  }

  private keep(body: Carry, bytes: Uint8Array): void {
    const { decoder } = this;
    // A body that is larger than a frame may be is no single response.
    const isTooLarge = body.length + bytes.length > decoder.message.budget.limits.frameBytes;
    if (isTooLarge || (decoder.recognized && !this.passesBody)) this.body = undefined;
    else body.append(bytes);
  }

  /** The decoder reads a refusal, or a response without a last line break, only when the body ends. */
  private get mayHaveWholeBody(): boolean {
    return this.body !== undefined && !this.decoder.recognized;
  }

  private hasWholeBody(): boolean {
    return this.mayHaveWholeBody && closesJson((this.body as Carry).bytes);
  }

  private endBody(tellDecoder: () => unknown): void {
    if (this.finished) return;
    try {
      this.forwarder?.flush();
      tellDecoder();
      this.advance();
    } catch (error) {
      this.breakOff(error);
    }
  }

  private advance(): void {
    if (this.decoder.status === "streaming") {
      this.reply.write();
      if (this.endTimer !== undefined || this.awaitsEnd || this.body) this.waitForEnd();
    } else if (!this.finished) {
      this.conclude(this.completion());
    }
  }

  private waitForEnd(): void {
    clearTimeout(this.endTimer);
    const giveUp = (): void => {
      if (this.reply.isBehind && !this.reply.closed) this.waitForEnd();
      else if (this.awaitsEnd || this.hasWholeBody()) this.end();
    };
    const waits = this.awaitsEnd || this.mayHaveWholeBody;
    this.endTimer = waits ? setTimeout(() => this.reply.fromTimer(giveUp), END_PATIENCE_MS) : undefined;
  }

  private conclude(completion: Completion): void {
    const { plan, reply, client, sequencer } = this;
    const body = this.passesBody ? this.body : undefined;
    const answer = sequencer
      ? sequencer.end(completion)
      : ((body && ownAnswer(body.bytes, completion, plan, client)) ?? wholeAnswer(completion, plan, client));
    const failure = answer instanceof Uint8Array ? undefined : answer;
    const explained = failure && { ...failure, headers: this.headers, isOwnWire: client.isOwnWire };
    if (explained && this.destination.failsOver && !sequencer?.started) this.failure = explained;
    this.finish(completion);
    if (this.failure) reply.headers = {};
    else if (explained) reply.fail(explained);
    else if (answer instanceof Uint8Array) reply.send(answer);
    else reply.end();
  }

  private completion(): Completion {
    const completion = this.decoder.completion();
    if (completion.errors.length > 0) completion.errors = withoutSecret(completion.errors, this.plan.secret);
    return completion;
  }

  private finish(completion: Completion): void {
    this.finished = true;
    this.body = this.reply.attempt = undefined;
    clearTimeout(this.drainTimer);
    clearTimeout(this.endTimer);
    this.destination.report(completion);
  }

  /** The sink threw, a chunk was not bytes, or the answer is too long to be one string. */
  private breakOff(error: unknown): never {
    this.cancel();
    this.reply[Symbol.dispose]();
    throw error;
  }
}
