// Synthetic exchanges: a coding agent's request of 400 KB, and an answer of 600 deltas.
import { utf8 } from "../../test/support/bodies.js";
import { syntheticFrames } from "../../test/support/synthetic.js";
import { decode, summarize } from "../contenders/deltafold.js";
import { agentConversation, requestBytes, SIZES } from "./requests.js";
import { syntheticTurn } from "./workloads.js";

const DELTAS = 600;
/** Cuts source text about as a model's tokenizer does: a word or up to three marks, with the space before it. */
const TOKEN = / *(\w{1,8}|[^\w ]{1,3})/g;
const CONVERSATION = agentConversation(SIZES["80 turns"]);

export const DIRECTIONS = {
  "Anthropic to Chat": { from: "anthropic", path: "/v1/messages", target: { wire: "openai-chat", model: "gpt-4.1" } },
  "Chat to Anthropic": {
    from: "openai-chat",
    path: "/v1/chat/completions",
    target: { wire: "anthropic", model: "claude-sonnet-4-5" },
  },
};

/** A call that writes JavaScript to a file, so that about one fragment in twelve has a brace. */
function codeCall(deltas) {
  const source = CONVERSATION.steps.map(({ output }) => output).join("");
  const tokens = source.match(TOKEN).slice(0, deltas);
  const fragments = ['{"content":"', ...tokens.map((token) => JSON.stringify(token).slice(1, -1)), '"}'];
  return { id: "call_1", name: "tool_1", fragments };
}

export const ANSWERS = {
  text: syntheticTurn("text", DELTAS),
  "a call with code": { calls: [codeCall(DELTAS)] },
  "text, then a call": { ...syntheticTurn("text", DELTAS / 2), calls: [codeCall(DELTAS / 2)] },
};

export const requestOf = ({ from }) => requestBytes(from, CONVERSATION);

/** The upstream's answer, one frame a chunk. */
export const framesOf = ({ target }, answer) => syntheticFrames(target.wire, answer).map(utf8);

/** What a client reads in an answer. It must be complete. */
export function readAnswer(chunks, wire) {
  const completion = decode(chunks, { wire });
  if (completion.status !== "complete") throw new Error(`The answer is ${completion.status}`);
  const { finishReason, usage } = completion.final;
  return { ...summarize(completion), finishReason, outputTokens: usage.outputTokens };
}

/** The texts of the conversation that a request's bytes lack. */
export function lostTexts(bytes) {
  const written = new TextDecoder().decode(bytes);
  const texts = [CONVERSATION.system, CONVERSATION.question, ...CONVERSATION.steps.map(({ output }) => output)];
  return texts.filter((text) => !written.includes(JSON.stringify(text).slice(1, -1)));
}
