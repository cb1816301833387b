// Request translators as a gateway's author would write them: parse, map, stringify. They handle what the benchmark's
// requests hold, check nothing and report nothing.
const decoder = new TextDecoder();
const encoder = new TextEncoder();
const EPHEMERAL = { type: "ephemeral" };

const bytesToBytes = (map) => (bytes, model) =>
  encoder.encode(JSON.stringify(map(JSON.parse(decoder.decode(bytes)), model)));

function chatAssistant(content) {
  const message = { role: "assistant", content: null };
  for (const block of content) {
    if (block.type === "text") {
      message.content = (message.content ?? "") + block.text;
    } else if (block.type === "tool_use") {
      message.tool_calls ??= [];
      message.tool_calls.push({
        id: block.id,
        type: "function",
        function: { name: block.name, arguments: JSON.stringify(block.input) },
      });
    }
  }
  return message;
}

export const anthropicToChat = bytesToBytes((body, model) => {
  const messages = body.system ? [{ role: "system", content: body.system }] : [];
  for (const { role, content } of body.messages) {
    if (typeof content === "string") {
      messages.push({ role, content });
    } else if (role === "assistant") {
      messages.push(chatAssistant(content));
    } else {
      const parts = [];
      for (const block of content) {
        if (block.type === "tool_result")
          messages.push({ role: "tool", tool_call_id: block.tool_use_id, content: block.content });
        else if (block.type === "text") parts.push({ type: "text", text: block.text });
        else
          parts.push({
            type: "image_url",
            image_url: { url: `data:${block.source.media_type};base64,${block.source.data}` },
          });
      }
      if (parts.length > 0) messages.push({ role, content: parts });
    }
  }
  return {
    model,
    stream: body.stream,
    stream_options: body.stream ? { include_usage: true } : undefined,
    max_tokens: body.max_tokens,
    tools: body.tools?.map(({ name, description, input_schema }) => ({
      type: "function",
      function: { name, description, parameters: input_schema },
    })),
    messages,
  };
});

function anthropicBlock(part) {
  if (part.type === "text") return { type: "text", text: part.text };
  const { url } = part.image_url;
  const source = { type: "base64", media_type: url.slice(5, url.indexOf(";")), data: url.slice(url.indexOf(",") + 1) };
  return { type: "image", source };
}

export const chatToAnthropic = bytesToBytes((body, model) => {
  const system = [];
  const messages = [];
  let results;
  for (const message of body.messages) {
    const { role, content } = message;
    if (role === "tool") {
      if (!results) {
        results = [];
        messages.push({ role: "user", content: results });
      }
      results.push({ type: "tool_result", tool_use_id: message.tool_call_id, content });
      continue;
    }
    results = undefined;
    if (role === "system") {
      system.push({ type: "text", text: content });
    } else if (role === "user") {
      messages.push({ role, content: typeof content === "string" ? content : content.map(anthropicBlock) });
    } else {
      const blocks = content ? [{ type: "text", text: content }] : [];
      for (const { id, function: called } of message.tool_calls ?? []) {
        blocks.push({ type: "tool_use", id, name: called.name, input: JSON.parse(called.arguments) });
      }
      messages.push({ role, content: blocks });
    }
  }
  const tools = body.tools?.map(({ function: { name, description, parameters } }) => ({
    name,
    description,
    input_schema: parameters,
  }));
  const last = messages.at(-1);
  if (typeof last.content === "string") last.content = [{ type: "text", text: last.content }];
  for (const list of [tools, system, last.content]) if (list?.length) list.at(-1).cache_control = EPHEMERAL;
  return { model, stream: body.stream, max_tokens: body.max_tokens, tools, system, messages };
});
