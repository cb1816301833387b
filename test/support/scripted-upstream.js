// A stand-in provider that plays a two-turn tool loop with signed reasoning, and keeps what it was sent.
import { json } from "node:stream/consumers";
import { frameText, MODEL, syntheticEvents } from "./synthetic.js";

/** Padded base64 with both `+` and `/`, and about as long as a real one. */
export const SIGNATURE = Buffer.alloc(601, Buffer.from([0xfb, 0xef, 0xff, 0x53, 0x69, 0x67, 0x6e])).toString("base64");
export const REASONING = ["The note ", "has to be ", "read first 📝."];
export const FINAL_TEXT = "The note says to water the ferns.";

/** The four upstreams with signed reasoning. */
export const SIGNING_TARGETS = [
  { wire: "anthropic", model: MODEL },
  { wire: "openai-responses", model: MODEL },
  { wire: "gemini", model: MODEL },
  { wire: "openai-chat", model: MODEL, provider: "openrouter" },
];

/** On Chat, only `reasoning_details` can hold a signature. */
function signChat(events, { reasoning, signature }) {
  for (const [at, text] of reasoning.entries()) {
    const detail = { type: "reasoning.text", text, index: 0, ...(at === reasoning.length - 1 && { signature }) };
    events[1 + at].choices[0].delta = { reasoning_details: [detail] };
  }
}

export function signedFrames(wire, turn) {
  const events = syntheticEvents(wire, turn);
  if (wire === "openai-chat" && turn.signature) signChat(events, turn);
  return events.map((event) => frameText(wire, event));
}

export function callingTurn({ name, input }) {
  const fragments = JSON.stringify(input).match(/.{1,5}/g);
  return {
    reasoning: REASONING,
    signature: SIGNATURE,
    text: ["Reading ", "it."],
    calls: [{ id: "call_1", name, fragments }],
  };
}

export const FINAL_TURN = { reasoning: ["Done."], signature: "ZmluYWw=", text: FINAL_TEXT.split(/(?<= )/) };

/** Gives a request handler and the list of its requests. `call` is `{ name, input }`. It always answers with a stream. */
export function toolLoopUpstream(wire, call) {
  const requests = [];
  async function handler(request, response) {
    const body = await json(request);
    requests.push({ path: request.url, headers: request.headers, body });
    const turn = JSON.stringify(body).includes('"call_1"') ? FINAL_TURN : callingTurn(call);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const frame of signedFrames(wire, turn)) response.write(frame);
    response.end();
  }
  return { handler, requests };
}

const HISTORY_READERS = {
  anthropic: ({ messages }) => {
    const blocks = messages.flatMap(({ content }) => content);
    const { thinking, signature } = blocks.find(({ type }) => type === "thinking") ?? {};
    return { reasoning: thinking, signature, result: blocks.find((block) => block.tool_use_id === "call_1") };
  },
  "openai-responses": ({ input }) => {
    const { summary, encrypted_content: signature } = input.find(({ type }) => type === "reasoning") ?? {};
    const result = input.find(({ type, call_id }) => /_output$/.test(type) && call_id === "call_1");
    return { reasoning: summary?.[0]?.text, signature, result };
  },
  gemini: ({ contents }) => {
    const parts = contents.flatMap((content) => content.parts);
    return {
      reasoning: parts.map((part) => (part.thought ? part.text : "")).join(""),
      signature: parts.find((part) => part.functionCall)?.thoughtSignature,
      result: parts.find((part) => part.functionResponse),
    };
  },
  "openai-chat": ({ messages }) => {
    const details = messages.flatMap((message) => message.reasoning_details ?? []);
    const { text, signature } = details.find((detail) => detail.signature) ?? {};
    return { reasoning: text, signature, result: messages.find((message) => message.tool_call_id === "call_1") };
  },
};

/** What a second request returns of the first turn: its reasoning, its signature and the JSON text of the result. */
export function returnedIn(wire, body) {
  const { result, ...returned } = HISTORY_READERS[wire](body);
  return { ...returned, result: JSON.stringify(result), hasEnvelope: JSON.stringify(body).includes("dfoldE") };
}
