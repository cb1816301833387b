// Takes an upstream's body to its attempt, no faster than the client takes the answer.
import type { ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import type { Attempt } from "../server/attempt.js";

/** Its `then` costs far less than `process.nextTick` or `queueMicrotask`. */
const RESOLVED = Promise.resolve();

interface Pausable {
  pause(): unknown;
  resume(): unknown;
}

/** The chunks of one read from the socket go on together, so that they cost one write. */
export class Relay {
  private chunks: Buffer[] = [];
  private isPaused = false;

  constructor(
    private readonly source: Pausable,
    private readonly attempt: Attempt,
    private readonly client: ServerResponse,
  ) {}

  write(chunk: Buffer): void {
    if (this.chunks.push(chunk) === 1) RESOLVED.then(this.flush);
  }

  end(error?: Error): void {
    this.flush();
    if (error) this.attempt.fail(error);
    else this.attempt.end();
  }

  private readonly flush = (): void => {
    const { chunks, attempt, client } = this;
    if (chunks.length === 0) return;
    this.chunks = [];
    // Node would cork the socket itself, and spend a tick on uncorking it.
    const { socket } = client;
    socket?.cork();
    attempt.push(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
    socket?.uncork();
    if (!client.writableNeedDrain || attempt.isOver || this.isPaused) return;
    this.isPaused = true;
    this.source.pause();
    client.once("drain", () => {
      this.isPaused = false;
      this.source.resume();
    });
  };
}

export function relayStream(body: Readable, attempt: Attempt, client: ServerResponse): void {
  const relay = new Relay(body, attempt, client);
  body.on("data", (chunk: Buffer) => relay.write(chunk));
  body.on("end", () => relay.end());
  body.on("error", (error) => {
    // What was read while the client was behind is still in the stream's buffer.
    while (body.readableLength > 0 && body.read());
    relay.end(error);
  });
}
