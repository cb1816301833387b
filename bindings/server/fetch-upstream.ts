import { type Attempt, reasonOf } from "./attempt.js";
import type { Outgoing } from "./connection.js";

/** How Node, Bun, Deno and workerd say that a connection was closed under a request. */
const RESET = /ECONNRESET|EPIPE|other side closed|connection (was )?(closed|reset|lost)/i;

/** Gives the upstream's response, or nothing if the attempt is over. */
export type FetchUpstream = (request: Outgoing, attempt: Attempt) => Promise<Response | undefined>;

export function upstreamsBy(send: typeof fetch): FetchUpstream {
  /** `fetch` does not tell whether it reused a socket, but only these origins can have one. */
  const answered = new Set<string>();
  return async ({ url, headers, body }, attempt) => {
    const { origin } = new URL(url);
    for (let mayRetry = answered.has(origin); !attempt.isOver; mayRetry = false) {
      const controller = new AbortController();
      attempt.onOver = controller.abort.bind(controller, undefined);
      try {
        const response = await send(url, {
          method: "POST",
          headers,
          body,
          redirect: "manual",
          signal: controller.signal,
        });
        answered.add(origin);
        if (!attempt.isOver) return response;
        await response.body?.cancel();
      } catch (error) {
        if (!mayRetry || !RESET.test(reasonOf(error))) attempt.fail(error);
      }
    }
    return undefined;
  };
}
