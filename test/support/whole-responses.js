// A synthetic turn as each wire's whole response. `synthetic.js` writes the same turn as a stream.
import { MODEL as model, SAMPLE_TURN, syntheticEvents } from "./synthetic.js";

/** The list with one element, if the condition holds. */
const when = (condition, element) => (condition ? [element] : []);
const functionCall = ({ id, name, json }) => ({ id, type: "function", function: { name, arguments: json } });

const WRITERS = {
  "openai-chat": ({ reasoning, text, calls, input, output }) => ({
    id: "chatcmpl-Synthetic0000000000000000001",
    object: "chat.completion",
    created: 1770000000,
    model,
    choices: [
      {
        index: 0,
        message: {
          role: "assistant",
          content: text || null,
          reasoning_content: reasoning,
          tool_calls: calls.map(functionCall),
        },
        finish_reason: calls.length > 0 ? "tool_calls" : "stop",
      },
    ],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  }),
  "openai-responses": (_, turn) => syntheticEvents("openai-responses", turn).at(-1).response,
  anthropic: ({ reasoning, signature = "", text, calls, input, output }) => ({
    id: "msg_synthetic",
    type: "message",
    role: "assistant",
    model,
    content: [
      ...when(reasoning, { type: "thinking", thinking: reasoning, signature }),
      ...when(text, { type: "text", text }),
      ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
    ],
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: input, output_tokens: output },
  }),
  gemini: ({ reasoning, signature: thoughtSignature, text, calls, input, output }) => {
    const parts = [
      ...when(reasoning, { text: reasoning, thought: true }),
      ...when(text, { text }),
      ...calls.map(({ id, name, args }, at) => ({
        functionCall: { id, name, args },
        ...(at === 0 && { thoughtSignature }),
      })),
      ...when(thoughtSignature && calls.length === 0, { text: "", thoughtSignature }),
    ];
    return {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
      modelVersion: model,
      responseId: "synthetic",
    };
  },
  "gemini-interactions": ({ reasoning, signature, text, calls, input, output }) => ({
    id: "v1_synthetic",
    object: "interaction",
    model,
    status: calls.length > 0 ? "requires_action" : "completed",
    steps: [
      ...when(reasoning, { type: "thought", summary: [{ type: "text", text: reasoning }], signature }),
      ...when(text, { type: "model_output", content: [{ type: "text", text }] }),
      ...calls.map(({ id, name, args }) => ({ type: "function_call", id, name, arguments: args })),
    ],
    usage: { total_input_tokens: input, total_output_tokens: output, total_tokens: input + output },
  }),
  ollama: ({ reasoning, text, calls, input, output }) => ({
    model,
    message: {
      role: "assistant",
      content: text,
      thinking: reasoning,
      tool_calls: calls.map(({ id, name, args }) => ({ id, function: { name, arguments: args } })),
    },
    done: true,
    done_reason: "stop",
    prompt_eval_count: input,
    eval_count: output,
  }),
  cohere: ({ reasoning, text, calls, input, output }) => ({
    id: "synthetic",
    finish_reason: calls.length > 0 ? "TOOL_CALL" : "COMPLETE",
    message: {
      role: "assistant",
      content: [...when(reasoning, { type: "thinking", thinking: reasoning }), ...when(text, { type: "text", text })],
      tool_calls: calls.map(functionCall),
    },
    usage: { tokens: { input_tokens: input, output_tokens: output } },
  }),
  bedrock: ({ reasoning, signature, text, calls, input, output }) => {
    const content = [
      ...when(reasoning, { reasoningContent: { reasoningText: { text: reasoning, signature } } }),
      ...when(text, { text }),
      ...calls.map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } })),
    ];
    return {
      output: { message: { role: "assistant", content } },
      stopReason: calls.length > 0 ? "tool_use" : "end_turn",
      usage: { inputTokens: input, outputTokens: output, totalTokens: input + output },
    };
  },
};

export function wholeResponse(wire, turn = SAMPLE_TURN) {
  const { reasoning = [], signature, text = [], calls = [], usage = SAMPLE_TURN.usage } = turn;
  const joined = calls.map(({ id, name, fragments }) => {
    const json = fragments.join("");
    return { id, name, json, args: JSON.parse(json || "{}") };
  });
  return WRITERS[wire](
    { reasoning: reasoning.join(""), signature, text: text.join(""), calls: joined, ...usage },
    turn,
  );
}
