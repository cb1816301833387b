// What a hand-rolled loop does with each parsed frame. Each fold returns the fragment that it appended, if any.

function addText(message, text) {
  message.text += text;
  return text;
}

function addReasoning(message, text) {
  message.reasoning += text;
  return text;
}

function addArguments(call, text) {
  if (call) call.json += text;
  return text;
}

function chat(message, { choices, usage }) {
  if (usage) message.usage = usage;
  const choice = choices[0];
  if (!choice) return;
  if (choice.finish_reason) message.finish = choice.finish_reason;
  const { delta } = choice;
  const thought = delta.reasoning_content || delta.reasoning;
  let fragment = thought && addReasoning(message, thought);
  if (delta.content) fragment = addText(message, delta.content);
  if (delta.tool_calls) {
    for (const { index, function: called } of delta.tool_calls) {
      message.calls[index] ??= { name: called.name, json: "" };
      if (called.arguments) fragment = addArguments(message.calls[index], called.arguments);
    }
  }
  return fragment;
}

function responses(message, event) {
  switch (event.type) {
    case "response.output_text.delta":
      return addText(message, event.delta);
    case "response.reasoning_summary_text.delta":
    case "response.reasoning_text.delta":
      return addReasoning(message, event.delta);
    case "response.function_call_arguments.delta":
      return addArguments(message.calls[event.output_index], event.delta);
    case "response.output_item.added":
      if (event.item.type === "function_call") message.calls[event.output_index] = { name: event.item.name, json: "" };
      break;
    case "response.completed":
      message.usage = event.response.usage;
      message.finish = event.response.status;
  }
}

function anthropic(message, event) {
  const { type, delta } = event;
  if (type === "content_block_delta") {
    if (delta.type === "text_delta") return addText(message, delta.text);
    if (delta.type === "thinking_delta") return addReasoning(message, delta.thinking);
    if (delta.type === "input_json_delta") return addArguments(message.calls[event.index], delta.partial_json);
  } else if (type === "content_block_start" && event.content_block.type === "tool_use") {
    message.calls[event.index] = { name: event.content_block.name, json: "" };
  } else if (type === "message_delta") {
    message.usage = event.usage;
    message.finish = delta.stop_reason;
  }
}

function gemini(message, { candidates, usageMetadata }) {
  if (usageMetadata) message.usage = usageMetadata;
  const { content, finishReason } = candidates[0];
  if (finishReason) message.finish = finishReason;
  let fragment;
  for (const { text, thought, functionCall } of content?.parts ?? []) {
    if (text) fragment = thought ? addReasoning(message, text) : addText(message, text);
    else if (functionCall) message.calls.push({ name: functionCall.name, arguments: functionCall.args ?? {} });
  }
  return fragment;
}

function interactions(message, { event_type, index, step, delta, interaction }) {
  if (event_type === "step.delta") {
    if (delta.type === "text") return addText(message, delta.text);
    if (delta.type === "thought_summary") return addReasoning(message, delta.content.text);
    if (delta.type === "arguments_delta") return addArguments(message.calls[index], delta.arguments);
  } else if (event_type === "step.start" && step.type === "function_call") {
    message.calls[index] = { name: step.name, json: "" };
  } else if (event_type === "interaction.completed") {
    message.usage = interaction.usage;
    message.finish = interaction.status;
  }
}

function ollama(message, line) {
  const { content, thinking, tool_calls } = line.message;
  if (tool_calls) for (const call of tool_calls) message.calls.push(call.function);
  if (line.done) message.finish = line.done_reason;
  const thought = thinking && addReasoning(message, thinking);
  return content ? addText(message, content) : thought;
}

function cohere(message, { type, index, delta }) {
  if (type === "content-delta") {
    const { text, thinking } = delta.message.content;
    return thinking ? addReasoning(message, thinking) : addText(message, text);
  }
  if (type === "tool-plan-delta") return addReasoning(message, delta.message.tool_plan);
  if (type === "tool-call-delta")
    return addArguments(message.calls[index], delta.message.tool_calls.function.arguments);
  if (type === "tool-call-start") {
    message.calls[index] = { name: delta.message.tool_calls.function.name, json: "" };
  } else if (type === "message-end") {
    message.usage = delta.usage;
    message.finish = delta.finish_reason;
  }
}

function bedrock(message, { contentBlockIndex, start, delta, stopReason, usage }, name) {
  if (name === "contentBlockDelta") {
    if (delta.text) return addText(message, delta.text);
    if (delta.reasoningContent?.text) return addReasoning(message, delta.reasoningContent.text);
    if (delta.toolUse) return addArguments(message.calls[contentBlockIndex], delta.toolUse.input);
  } else if (name === "contentBlockStart" && start.toolUse) {
    message.calls[contentBlockIndex] = { name: start.toolUse.name, json: "" };
  } else if (name === "messageStop") {
    message.finish = stopReason;
  } else if (name === "metadata") {
    message.usage = usage;
  }
}

export const FOLDS = {
  "openai-chat": chat,
  "openai-responses": responses,
  anthropic,
  gemini,
  "gemini-interactions": interactions,
  ollama,
  cohere,
  bedrock,
};
