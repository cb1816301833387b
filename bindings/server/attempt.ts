import type { UpstreamHead } from "../answer/headers.js";
import { IdleTimer } from "../answer/idle-timer.js";
import type { AnswerPlan } from "../answer/plan.js";
import type { Reply } from "../answer/reply.js";
import { AnswerResponder } from "../answer/responder.js";
import { withoutSecret } from "../answer/secret.js";
import type { ClientError } from "../codec/answer/client-error.js";
import type { Completion } from "../model/completion.js";
import { messageOf } from "../model/stream-error.js";

/** With neither, the client left before the upstream had answered. */
export interface AttemptResult {
  completion?: Completion;
  /** Present if it failed before any content, so that the reply is still open. */
  failure?: ClientError | undefined;
}

/** `fetch` has the reason in `cause`, and a name with several addresses fails with only a code. */
export function reasonOf(thrown: unknown): string {
  const { cause, code } = Object(thrown);
  return cause ? reasonOf(cause) : messageOf(thrown) || `${code}`;
}

/** One request to one upstream, from its sending to the end of its answer. A connection tells it what arrives. */
export class Attempt {
  readonly result: Promise<AttemptResult>;
  isOver = false;
  /** The upstream's HTTP status. */
  status: number | undefined;
  /** Set by the connection, to let go of the upstream. One that has given its whole answer may be used again. */
  onOver: ((isAnswered: boolean) => void) | undefined;
  private resolve!: (result: AttemptResult) => void;
  private responder: AnswerResponder | undefined;
  private readonly timer: IdleTimer;
  private isAnswered = true;

  constructor(
    private readonly host: string,
    private readonly plan: AnswerPlan,
    private readonly reply: Reply,
    idleMs: number,
    private onContent: (() => void) | undefined,
  ) {
    this.result = new Promise((resolve) => {
      this.resolve = resolve;
    });
    this.timer = new IdleTimer(idleMs, () => {
      // An upstream is not read while its client is behind.
      if (!reply.isBehind) this.fail(new Error(`it was silent for ${idleMs / 1000} s`), 504);
    });
    reply.attempt = this;
  }

  get awaitsEnd(): boolean {
    return this.responder?.awaitsEnd === true;
  }

  open(head: UpstreamHead): void {
    const { plan, reply } = this;
    this.status = head.status;
    this.timer.reset();
    // A responder goes on to set its failure, or to end the reply, after it has reported.
    const report = (completion: Completion): void => {
      this.stop(this.isAnswered && completion.status !== "cancelled");
      queueMicrotask(() => this.resolve({ completion, failure: this.responder?.failure }));
    };
    this.responder = new AnswerResponder(plan, head, { reply, failsOver: true, report }, {});
  }

  push(chunk: Uint8Array): void {
    this.timer.reset();
    this.reply.fromTimer(() => this.responder?.push(chunk));
    if (this.onContent && this.responder?.hasContent) {
      this.onContent();
      this.onContent = undefined;
    }
  }

  end(): void {
    this.reply.fromTimer(() => this.responder?.end());
  }

  fail(reason: unknown, status = 502): void {
    if (this.isOver) return;
    this.isAnswered = false;
    if (this.responder) {
      this.reply.fromTimer(() => this.responder?.fail(reason));
      return;
    }
    const message = `${this.host} gave no answer: ${reasonOf(reason)}`;
    const failure: ClientError = { kind: "server", status, code: "transport", message };
    this.reply.attempt = undefined;
    this.stop(false);
    this.resolve({ failure: withoutSecret(failure, this.plan.secret) });
  }

  /** The reply calls this and the next only until the responder has taken over. */
  idle(): void {
    if (this.plan.stream) this.reply.writer.keepAlive(undefined);
  }

  [Symbol.dispose](): void {
    this.stop(false);
    this.resolve({});
  }

  private stop(isAnswered: boolean): void {
    this.isOver = true;
    this.timer.stop();
    this.onOver?.(isAnswered);
  }
}
