// What the gateway does with a request, whichever server received it.
import { errorAnswer } from "../answer/error-response.js";
import type { Reply } from "../answer/reply.js";
import { CLIENT_LEFT } from "../answer/respond.js";
import { clientWireOf, sideResponse } from "../gateway/side-routes.js";
import { clipped, MAX_LABEL_LENGTH } from "../model/stream-error.js";
import { DEFAULT_LIMITS } from "../request/body/parse.js";
import { Access } from "./access.js";
import { BodyMemory } from "./body-memory.js";
import type { Connection } from "./connection.js";
import { Failover } from "./failover.js";
import { HeldRequest } from "./held-request.js";
import { runHook } from "./hook.js";
import type { ExchangeRecord, GatewayLimits, GatewayOptions } from "./options.js";
import { type Failure, failureOf, Refusal } from "./refusal.js";
import { Routes } from "./routes.js";

/** Twice this is the longest delay that a timer takes. */
const LONGEST_IDLE_MS = 2 ** 30 - 1;

function limitsOf({ limits = {}, keepAliveMs }: GatewayOptions): GatewayLimits {
  for (const [name, value] of Object.entries({ ...limits, keepAliveMs })) {
    if (value !== undefined && !(typeof value === "number" && value >= 1)) {
      throw new TypeError(`${name} must be a number from 1 up, got ${value}`);
    }
  }
  const { requestBytes = DEFAULT_LIMITS.requestBytes, heldBytes = 4 * requestBytes, idleMs = 300_000 } = limits;
  return { requestBytes, heldBytes, idleMs: Math.min(idleMs, LONGEST_IDLE_MS) };
}

export class Router {
  private readonly routes: Routes;
  private readonly access: Access;
  private readonly limits: GatewayLimits;
  private readonly memory: BodyMemory;

  /** Throws a `TypeError` that names the cure for a mistake in the options. */
  constructor(private readonly options: GatewayOptions) {
    this.routes = new Routes(options ?? {});
    this.access = new Access(options.clientToken);
    this.limits = limitsOf(options);
    this.memory = new BodyMemory(this.limits.heldBytes);
  }

  /** Those of the targets, as far as they are known before any request. */
  get origins(): readonly string[] {
    return this.routes.origins;
  }

  /** Resolves, and never rejects, once the request has ended and has been recorded. */
  async serve(connection: Connection): Promise<void> {
    const { method } = connection;
    const path = clipped(connection.path.split("?", 1)[0] as string, MAX_LABEL_LENGTH);
    if (path === "/health" && (method === "GET" || method === "HEAD")) {
      return connection.respond(Response.json({ status: "ok" }));
    }
    const record: ExchangeRecord = {
      time: Date.now(),
      method,
      path,
      wire: clientWireOf(connection),
      status: CLIENT_LEFT,
      outcome: "cancelled",
      attempts: [],
      changes: [],
      totalMs: 0,
    };
    const request = new HeldRequest(connection, this.limits, this.memory);
    let reply: Reply | undefined;
    let answer: Response | Failure | undefined;
    try {
      const via = this.access.admit(connection);
      if (method === "POST") await request.read();
      answer = this.sideAnswer(connection, request);
      if (!answer) {
        reply = connection.openReply(request.exchange.form, this.options.keepAliveMs);
        record.model = request.exchange.model;
        const serving = { connection, request, reply, record, via, idleMs: this.limits.idleMs };
        if (this.options.onRequest) answer = await runHook(this.options, serving);
        answer ??= await new Failover(serving).run(this.routes.upstreamsFor(request.exchange.model));
      }
    } catch (error) {
      answer = failureOf(error);
    }
    request.release();
    if (answer && !connection.hasLeft) await conclude(connection, reply, answer, record);
    record.status = connection.status ?? CLIENT_LEFT;
    record.totalMs = Date.now() - record.time;
    await this.report(record);
  }

  private sideAnswer({ method, path, headers }: Connection, { bytes }: HeldRequest): Response | undefined {
    const { models, serves } = this.routes;
    const response = sideResponse({ method, path, headers, body: bytes }, models, serves);
    if (response || method === "POST") return response;
    throw new Refusal(404, "not-found", "not_found", `Nothing is served by ${method} at this path`);
  }

  private async report(record: ExchangeRecord): Promise<void> {
    try {
      await this.options.onExchange?.(record);
    } catch {
      // The answer has gone, and there is nobody else to tell.
    }
  }
}

/** Ends a request that no upstream has answered. */
async function conclude(
  connection: Connection,
  reply: Reply | undefined,
  answer: Response | Failure,
  record: ExchangeRecord,
): Promise<void> {
  if (answer instanceof Response) {
    record.outcome = answer.status < 400 ? "complete" : "failed";
    return connection.respond(answer);
  }
  record.outcome = "failed";
  record.error = answer.recorded;
  if (reply) return reply.fromTimer(() => reply.fail(answer.told));
  const { json, ...head } = errorAnswer(answer.told, record.wire);
  return connection.respond(new Response(json, head));
}
