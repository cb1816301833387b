import type { RequestListener } from "node:http";

/**
 * Holds back a pipelined request until those before it are answered. Node never closes a response that is still
 * waiting for its socket, so nothing would tell that its client has left.
 */
export function inTurn(listener: RequestListener): RequestListener {
  return (request, response) => {
    if (response.socket || request.socket.destroyed) listener(request, response);
    else response.once("socket", () => listener(request, response));
  };
}
