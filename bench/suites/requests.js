import { deepStrictEqual, ok } from "node:assert";
import { transform_request } from "@braintrust/lingua-wasm";
import { translateBetweenProviders } from "llm-bridge";
import { openExchange } from "../../dist/gateway.js";
import { anthropicToChat, chatToAnthropic } from "../contenders/hand-rolled-requests.js";
import { race, round } from "../lib/measure.js";
import { agentConversation, requestBytes, SIZES, shortConversation } from "../lib/requests.js";

export const title = "Requests, bytes to bytes (the hand-rolled translator in µs, and each speed-up over it)";

const decoder = new TextDecoder();
const encoder = new TextEncoder();
const parse = (bytes) => JSON.parse(decoder.decode(bytes));

const NOTE = "House rules.";

const DIRECTIONS = {
  "Anthropic to Chat": {
    from: "anthropic",
    target: { wire: "openai-chat", model: "gpt-4.1" },
    handRolled: anthropicToChat,
    lingua: "openai",
    bridge: ["anthropic", "openai"],
  },
  "Chat to Anthropic": {
    from: "openai-chat",
    target: { wire: "anthropic", model: "claude-sonnet-4-5" },
    handRolled: chatToAnthropic,
    lingua: "anthropic",
    bridge: ["openai", "anthropic"],
  },
};

/** `lingua` gives its objects as maps. */
const fromMaps = (_, value) => (value instanceof Map ? Object.fromEntries(value) : value);

function contendersOf({ from, target, handRolled, lingua, bridge }, bytes) {
  const on = (engine) => () => openExchange(bytes, { wire: from, engine }).translate(target).body;
  return {
    ours: { loop: () => handRolled(bytes, target.model), ts: on("ts"), wasm: on("wasm") },
    // These write other requests, so they are timed against the plain translation and checked apart.
    others: {
      home: () => openExchange(bytes, { wire: from }).translate({ wire: from, provider: "relay", model: "m" }).body,
      edited() {
        const exchange = openExchange(bytes, { wire: from });
        const last = Array.from(exchange.texts({ fromTurn: -1 }), ({ text }) => text).join("");
        const prepend = `${NOTE} ${exchange.summary.estimatedInputTokens} ${last.length}`;
        return exchange.edit({ system: { prepend } }).translate(target).body;
      },
    },
    peers: {
      lingua: () =>
        encoder.encode(JSON.stringify(transform_request(decoder.decode(bytes), lingua, target.model).data, fromMaps)),
      bridge: () => encoder.encode(JSON.stringify(translateBetweenProviders(...bridge, parse(bytes)))),
    },
  };
}

/** The peers word a request their own way, so they are only held to having carried its text. */
function checkPeers(peers, { system, question, steps }) {
  for (const [name, run] of Object.entries(peers)) {
    const written = decoder.decode(run());
    const texts = [system, question, ...steps.map(({ output }) => output)];
    deepStrictEqual(
      texts.filter((text) => !written.includes(JSON.stringify(text).slice(1, -1))),
      [],
      `${name} lost text`,
    );
  }
}

export async function* rows({ seconds }) {
  const conversations = {
    "a short chat": shortConversation(),
    ...Object.fromEntries(Object.entries(SIZES).map(([name, size]) => [name, agentConversation(size)])),
    "80 turns, not all ASCII": agentConversation({ turns: 80, unicode: true }),
  };
  for (const [name, direction] of Object.entries(DIRECTIONS)) {
    for (const [request, conversation] of Object.entries(conversations)) {
      const bytes = requestBytes(direction.from, conversation);
      const { ours, others, peers } = contendersOf(direction, bytes);
      checkPeers({ ...peers, ...others }, conversation);
      ok(decoder.decode(others.edited()).includes(NOTE));
      const times = await race(ours, { seconds, view: parse, floors: others });
      // The peers leave much garbage, so they race apart, lest the others pay for collecting it.
      const peerTimes = await race({ loop: ours.loop }, { seconds: seconds / 4, view: parse, floors: peers });
      const speedUp = (name, all = name in times ? times : peerTimes) => round(all.loop / all[name]);
      yield {
        direction: name,
        request,
        KB: Math.round(bytes.length / 1000),
        "hand-rolled": round(times.loop * 1000),
        Wasm: speedUp("wasm"),
        TS: speedUp("ts"),
        "lingua-wasm": speedUp("lingua"),
        "llm-bridge": speedUp("bridge"),
        "same wire ÷ Wasm": round(times.home / times.wasm),
        "edited ÷ Wasm": round(times.edited / times.wasm),
      };
    }
  }
}
