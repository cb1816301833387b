import type { HeaderSource } from "../answer/headers.js";
import type { AnswerForm } from "../answer/plan.js";
import type { Reply } from "../answer/reply.js";
import type { BodyBytes } from "../model/request.js";
import type { Attempt } from "./attempt.js";

/** A POST to an upstream. */
export interface Outgoing {
  url: string;
  headers: Record<string, string>;
  body: BodyBytes;
}

/** How the bytes of one request move. It is all in which `fetch` and `node:http` differ. */
export interface Connection {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: HeaderSource;
  /** The name, and any port, under which the client reached the gateway. */
  readonly host: string;
  /** The client's address, where the runtime tells it. */
  readonly peer: string | undefined;
  /** The status that has been sent. */
  readonly status: number | undefined;
  readonly hasLeft: boolean;
  /** Undoes `encoding`, and gives the body to `take` in pieces. It stops, and rejects, if that throws. */
  readBody(encoding: string | undefined, take: (chunk: Uint8Array) => void): Promise<void>;
  /** Answers without an upstream, in place of any reply that has sent nothing. */
  respond(response: Response): Promise<void> | void;
  /** The reply is disposed of when the client leaves. */
  openReply(form: AnswerForm, keepAliveMs: number | undefined): Reply;
  /** Sends a request, and tells the attempt what comes of it. */
  send(request: Outgoing, attempt: Attempt): void;
}
