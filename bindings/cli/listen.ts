import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { inTurn } from "../node/in-turn.js";

const TIMEOUTS = {
  /** Longer than load balancers keep an idle connection, so that it is they who close it. */
  keepAliveTimeout: 65_000,
  headersTimeout: 60_000,
  /** The gateway limits an upload's time itself, and its limit may be longer than Node's. */
  requestTimeout: 0,
};
const BACKLOG = 4096;

export interface Listening {
  url: string;
  /** Takes no more connections, and resolves once every answer in flight has been sent. */
  drain(): Promise<void>;
  /** Breaks every connection. */
  close(): Promise<void>;
}

const CURES: Record<string, string> = {
  EADDRINUSE: "is in use. Choose another with --port",
  EACCES: "needs privileges. Choose a port above 1023 with --port",
};

export async function listen(listener: RequestListener, host: string, port: number): Promise<Listening> {
  let inFlight = 0;
  let isDraining = false;
  const closeIfDrained = (): void => {
    if (isDraining && inFlight === 0) server.closeAllConnections();
  };
  const onClose = (): void => {
    inFlight--;
    closeIfDrained();
  };
  const counted: RequestListener = (request, response) => {
    inFlight++;
    if (isDraining) response.setHeader("connection", "close");
    listener(request, response.on("close", onClose));
  };
  const server = createServer(TIMEOUTS, inTurn(counted));
  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch(({ code }) => {
    throw new Error(`Port ${port} of ${host} ${CURES[code] ?? `cannot be used (${code}). Check --host`}`);
  });
  // Running out of file descriptors fails one connection, and must not end the rest.
  server.on("error", () => {});
  const closed = new Promise<void>((resolve) => server.on("close", resolve));
  // `close` would also break a connection whose answer has ended but is still being sent to a slow client.
  server.closeIdleConnections = () => {};
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    drain() {
      isDraining = true;
      server.close();
      closeIfDrained();
      return closed;
    },
    close() {
      server.close().closeAllConnections();
      return closed;
    },
  };
}
