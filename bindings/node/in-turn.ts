import type { IncomingMessage, ServerResponse } from "node:http";

type Listener = (request: IncomingMessage, response: ServerResponse) => void;

/**
 * Holds back a pipelined request until those before it are answered. Node never closes a response that is still
 * waiting for its socket, so nothing would tell that its client has left.
 */
export function inTurn(listener: Listener): Listener {
  return (request, response) => {
    if (response.socket || request.socket.destroyed) listener(request, response);
    else response.once("socket", () => listener(request, response));
  };
}
