// Tries a request's upstreams in turn, curing what refusals name, until one gives content.
import type { Reply } from "../answer/reply.js";
import type { ClientError } from "../codec/answer/client-error.js";
import { type Cure, readCure, withCure } from "../hosts/cure.js";
import type { Target } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import { VIA_HEADER } from "./access.js";
import { Attempt } from "./attempt.js";
import type { Connection } from "./connection.js";
import type { HeldRequest } from "./held-request.js";
import type { AttemptRecord, ExchangeRecord, RecordedError } from "./options.js";
import { type Failure, failureOf } from "./refusal.js";
import type { Upstream } from "./routes.js";

const MAX_CURES = 2;
const PAUSE_MS = 30_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** One request that is being served. */
export interface Serving {
  readonly connection: Connection;
  readonly request: HeldRequest;
  readonly reply: Reply;
  readonly record: ExchangeRecord;
  readonly via: string;
  readonly idleMs: number;
}

/**
 * `request`: it would fail anywhere. `fit`: this target cannot take it, though it may take others. `target`: the
 * target is failing.
 */
type Blame = "request" | "fit" | "target";

function blameFor({ kind, status, cause }: ClientError): Blame {
  if (kind === "context-length" || kind === "signature" || status === 413 || cause?.fatal === false) return "fit";
  // No client chooses the method or the media type that an upstream is sent.
  if (status === 405 || status === 415) return "target";
  return kind === "invalid-request" || kind === "content-filter" ? "request" : "target";
}

function recorded({ kind, code, message }: ClientError): RecordedError {
  return code === "transport" ? { kind, code, message } : { kind, code };
}

export class Failover {
  private curesLeft = MAX_CURES;
  /** What the client is told if no upstream answers. */
  private failure: Failure | undefined;

  constructor(private readonly serving: Serving) {}

  /** Gives a failure if the reply is still open. */
  async run(upstreams: readonly Upstream[]): Promise<Failure | undefined> {
    const { reply } = this.serving;
    for (const upstream of upstreams) {
      if (reply.closed || (await this.ask(upstream)) === "request") break;
    }
    return reply.closed ? undefined : this.failure;
  }

  /** Asks one upstream, and again after each cure. */
  private async ask(upstream: Upstream): Promise<Blame | undefined> {
    const { record, reply } = this.serving;
    const cures: Cure[] = [];
    let target: Target | undefined;
    while (!reply.closed) {
      const start = Date.now();
      const entry: AttemptRecord = { host: upstream.host, model: upstream.model, outcome: "failed", totalMs: 0 };
      record.attempts.push(entry);
      let attempt: Attempt;
      try {
        target ??= upstream.targetFor(record.wire);
        entry.wire = target.wire;
        attempt = this.send(upstream, target);
      } catch (error) {
        const failure = failureOf(error);
        entry.error = failure.recorded;
        // An upstream's own failure says more, since that one would have taken the request.
        if (!this.failure || !(error instanceof RequestError)) this.failure = failure;
        return "fit";
      }
      const { completion, failure } = await attempt.result;
      entry.status = attempt.status;
      entry.totalMs = Date.now() - start;
      record.usage = entry.usage = completion?.usage;
      if (!failure) {
        const fault = reply.failure;
        record.error = entry.error = fault && recorded(fault);
        record.outcome = entry.outcome = fault ? "failed" : completion?.final ? "complete" : "cancelled";
        if (entry.outcome === "complete") for (const cure of cures) upstream.remember(record.wire, cure);
        return undefined;
      }
      entry.error = recorded(failure);
      this.failure = { told: failure, recorded: entry.error };
      const cure: Cure | undefined = failure.cause && readCure(failure.cause, target);
      if (!cure || this.curesLeft === 0) return cure ? "fit" : this.blame(upstream, failure);
      this.curesLeft--;
      cures.push(cure);
      entry.cure = Object.keys(cure.host);
      target = withCure(target, cure);
    }
    return undefined;
  }

  private blame(upstream: Upstream, failure: ClientError): Blame {
    const blame = blameFor(failure);
    if (blame === "target")
      upstream.pausedUntil = Date.now() + Math.min(failure.retryAfterMs ?? PAUSE_MS, LONGEST_PAUSE_MS);
    return blame;
  }

  /** Apart from `ask`, whose variables live for as long as the answer streams. */
  private send({ host }: Upstream, target: Target): Attempt {
    const { connection, request, reply, record, via, idleMs } = this.serving;
    const { url, headers, body, changes, plan } = request.requestFor(target);
    headers[VIA_HEADER] = via;
    record.changes = changes;
    const attempt = new Attempt(host, plan, reply, plan.stream ? idleMs : 2 * idleMs, this.onContent);
    try {
      connection.send({ url: url as string, headers, body }, attempt);
    } catch (error) {
      attempt.fail(error);
    }
    return attempt;
  }

  private readonly onContent = (): void => {
    const { record, request } = this.serving;
    record.firstContentMs = Date.now() - record.time;
    request.release();
  };
}
