import { openExchange } from "../../dist/gateway.js";
import { RequestError, readRequest, writeRequest } from "../../dist/request.js";
import { COSTLY_REQUESTS } from "../../test/support/costly-requests.js";
import { race, round } from "../lib/measure.js";

export const title = "Requests: the time for ten times the size, as a multiple";

const TARGETS = [
  { wire: "openai-chat", provider: "mistral", model: "mistral-large-latest" },
  { wire: "anthropic", model: "claude-opus-4-8" },
  { wire: "openai-responses", model: "gpt-5.2" },
  { wire: "gemini", model: "gemini-3-pro" },
  { wire: "bedrock", model: "anthropic.claude-sonnet-4-5" },
];
const WAYS = {
  "readRequest and writeRequest": (bytes, wire, target) => writeRequest(readRequest(bytes, { wire }), target),
  openExchange: (bytes, wire, target) => openExchange(bytes, { wire }).translate(target),
};

/** Gives how many targets refused. A refusal must be quick too. */
function toEveryTarget(way, [wire, bytes]) {
  return TARGETS.filter((target) => {
    try {
      return !way(bytes, wire, target);
    } catch (error) {
      if (error instanceof RequestError) return true;
      throw error;
    }
  }).length;
}

export async function* rows({ seconds }) {
  for (const [grows, requestOf] of Object.entries(COSTLY_REQUESTS)) {
    const [small, large] = [200, 2000]
      .map(requestOf)
      .map(([wire, body]) => [wire, new TextEncoder().encode(JSON.stringify(body))]);
    const row = { "from 200 to 2,000": grows, size: round(large[1].length / small[1].length) };
    for (const [name, way] of Object.entries(WAYS)) {
      const contenders = { small: () => toEveryTarget(way, small), large: () => toEveryTarget(way, large) };
      const times = await race(contenders, { seconds: seconds / 4, view: () => null });
      row[name] = round(times.large / times.small);
    }
    yield { ...row, "targets that refuse the larger": toEveryTarget(WAYS.openExchange, large) };
  }
}
