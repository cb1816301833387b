import type { ClientFormat, Endpoint } from "../codec/client-format.js";
import type { ClientWire } from "../model/request.js";
import { anthropicClient } from "./anthropic/client.js";
import { geminiClient } from "./gemini/client.js";
import { chatClient } from "./openai-chat/client.js";
import { responsesClient } from "./openai-responses/client.js";

export const CLIENTS: Record<ClientWire, ClientFormat> = {
  "openai-chat": chatClient,
  "openai-responses": responsesClient,
  anthropic: anthropicClient,
  gemini: geminiClient,
};

export type ClientEndpoint = Endpoint & { wire: ClientWire };

export function checkClientWire(wire: ClientWire): void {
  if (!Object.hasOwn(CLIENTS, wire)) {
    throw new TypeError(`wire must be one of ${Object.keys(CLIENTS).join(", ")}, got ${JSON.stringify(wire)}`);
  }
}

/** The endpoint that a path ends in, whatever its prefix and query, or `undefined` if it starts no generation. */
export function endpointOf(pathAndQuery: string): ClientEndpoint | undefined {
  const query = pathAndQuery.indexOf("?");
  let path = query < 0 ? pathAndQuery : pathAndQuery.slice(0, query);
  if (path.endsWith("/")) path = path.slice(0, -1);
  for (const wire in CLIENTS) {
    const endpoint = CLIENTS[wire as ClientWire].endpoint(path);
    if (endpoint) return Object.assign(endpoint, { wire: wire as ClientWire });
  }
  return undefined;
}
