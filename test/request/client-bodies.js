// Seeded, synthetic requests as clients of each wire write them. They share no code with the package's writers.
import { seeded } from "../support/random.js";
import { PNG } from "./generate.js";

const SCHEMA = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };

/**
 * A conversation as steps. Each text has a tag such as `<7>`. With `untidy`, it has what some host refuses: late
 * instructions, odd ids and names, empty messages, and results that are missing, late or without a call.
 */
function script(random, untidy) {
  const pick = (list) => list[random(list.length)];
  const sometimes = (odds) => untidy && random(odds) === 0;
  let tags = 0;
  const text = () => `<${tags++}>${pick(["", ' a "quoted" word', " é\n東京 ".repeat(30)])}.`;
  const names = untidy ? ["search", "files.read", "x".repeat(70)] : ["search", "read"];
  const steps = [];
  for (let rounds = 1 + random(3); rounds > 0; rounds--) {
    steps.push({ user: [text(), ...(random(3) ? [] : [text()])], image: random(5) === 0 });
    if (sometimes(4)) steps.push({ system: text() });
    if (sometimes(8)) steps.push({ orphan: text() });
    for (let loops = random(3); loops > 0; loops--) {
      const calls = Array.from({ length: 1 + random(2) }, (_, at) => ({
        id: sometimes(4)
          ? `${pick(["functions.f:", "y".repeat(70), "call_"])}${at}`
          : `call${`${tags}${at}`.padStart(5, "0")}`,
        name: pick(names),
        input: { query: text() },
      }));
      steps.push({ say: random(2) ? undefined : text(), calls });
      if (sometimes(8)) steps.push({ user: [text()] });
      const answered = calls.filter(() => !sometimes(6));
      if (answered.length > 0)
        steps.push({
          results: (sometimes(4) ? answered.reverse() : answered).map((call) => ({ ...call, output: text() })),
        });
    }
    if (sometimes(8)) steps.push({ say: "", calls: [] });
    if (rounds > 1 || sometimes(6)) steps.push({ say: text(), calls: [] });
  }
  const settings = untidy
    ? {
        limit: pick([4000, 5, 200_000]),
        temperature: pick([undefined, 0.2, 1.8]),
        effort: pick([undefined, "low", "max", "none"]),
        forces: random(4) === 0,
      }
    : { limit: 4000 };
  return { system: random(2) ? text() : undefined, steps, names, stream: random(2) === 0, ...settings, tags };
}

function chat({ system, steps, names, stream, limit, temperature, effort, forces }, odd) {
  const messages = steps.flatMap((step) => {
    if (step.system) return { role: "developer", content: step.system };
    if (step.orphan) return { role: "tool", tool_call_id: "gone", content: step.orphan };
    if (step.results)
      return step.results.map(({ id, output }) => odd({ role: "tool", tool_call_id: id, content: output }));
    if (step.user) {
      const image = step.image ? [odd({ type: "image_url", image_url: { url: `data:image/png;base64,${PNG}` } })] : [];
      const parts = [...step.user.map((text) => odd({ type: "text", text })), ...image];
      return odd({ role: "user", content: parts });
    }
    const calls = step.calls.map(({ id, name, input }) =>
      odd({ id, type: "function", function: { name, arguments: JSON.stringify(input, null, 1) } }),
    );
    return { role: "assistant", content: step.say ?? null, ...(calls.length > 0 && odd({ tool_calls: calls })) };
  });
  return {
    stream,
    stream_options: stream ? { include_usage: true } : undefined,
    max_completion_tokens: limit,
    temperature,
    reasoning_effort: effort,
    tool_choice: forces ? { type: "function", function: { name: names.at(-1) } } : undefined,
    tools: names.map((name) => ({ type: "function", function: odd({ name, parameters: SCHEMA }) })),
    messages: [...(system ? [odd({ role: "system", content: system })] : []), ...messages],
  };
}

function responses({ system, steps, names, stream, limit, temperature, effort, forces }, odd) {
  const input = steps.flatMap((step) => {
    if (step.system) return { role: "developer", content: step.system };
    if (step.orphan) return { type: "function_call_output", call_id: "gone", output: step.orphan };
    if (step.results)
      return step.results.map(({ id, output }) => odd({ type: "function_call_output", call_id: id, output }));
    if (step.user) {
      const image = step.image
        ? [odd({ type: "input_image", image_url: `data:image/png;base64,${PNG}`, detail: "auto" })]
        : [];
      return odd({ role: "user", content: [...step.user.map((text) => odd({ type: "input_text", text })), ...image] });
    }
    const calls = step.calls.map(({ id, name, input }) =>
      odd({ type: "function_call", call_id: id, name, arguments: JSON.stringify(input) }),
    );
    return [...(step.say === undefined ? [] : [{ role: "assistant", content: step.say }]), ...calls];
  });
  return {
    stream,
    store: false,
    max_output_tokens: limit,
    temperature,
    reasoning: effort && { effort },
    tool_choice: forces ? { type: "function", name: names.at(-1) } : undefined,
    tools: names.map((name) => odd({ type: "function", name, parameters: SCHEMA, strict: false })),
    instructions: system,
    input,
  };
}

function anthropic({ system, steps, names, stream, limit, temperature, effort, forces }, odd) {
  const result = (id, content) => ({ type: "tool_result", tool_use_id: id, content });
  const messages = steps.map((step) => {
    if (step.system) return { role: "system", content: step.system };
    if (step.orphan) return { role: "user", content: [result("gone", step.orphan)] };
    if (step.results)
      return odd({ role: "user", content: step.results.map(({ id, output }) => odd(result(id, output))) });
    if (step.user) {
      const image = step.image
        ? [odd({ type: "image", source: { type: "base64", media_type: "image/png", data: PNG } })]
        : [];
      return odd({ role: "user", content: [...step.user.map((text) => odd({ type: "text", text })), ...image] });
    }
    const calls = step.calls.map(({ id, name, input }) => odd({ type: "tool_use", id, name, input }));
    return {
      role: "assistant",
      content: [...(step.say === undefined ? [] : [{ type: "text", text: step.say }]), ...calls],
    };
  });
  return {
    stream,
    max_tokens: limit,
    temperature,
    thinking: { low: { type: "enabled", budget_tokens: 2000 }, max: { type: "adaptive" }, none: { type: "disabled" } }[
      effort
    ],
    tool_choice: forces ? { type: "tool", name: names.at(-1) } : undefined,
    tools: names.map((name) => odd({ name, input_schema: SCHEMA })),
    system: system && [odd({ type: "text", text: system })],
    messages,
  };
}

function gemini({ system, steps, names, limit, temperature, effort, forces }, odd) {
  const response = ({ name, output }) => ({ function_response: { name, response: { output } } });
  const contents = steps.map((step) => {
    if (step.system) return { role: "system", parts: [{ text: step.system }] };
    if (step.orphan) return { role: "user", parts: [response({ name: "gone", output: step.orphan })] };
    if (step.results) return { role: "user", parts: step.results.map((each) => odd(response(each))) };
    if (step.user) {
      const image = step.image ? [odd({ inline_data: { mime_type: "image/png", data: PNG } })] : [];
      return odd({ role: "user", parts: [...step.user.map((text) => odd({ text })), ...image] });
    }
    const calls = step.calls.map(({ name, input }) => odd({ functionCall: { name, args: input } }));
    return { role: "model", parts: [...(step.say ? [{ text: step.say }] : []), ...calls] };
  });
  const thinking_config = {
    low: { thinking_level: "LOW" },
    max: { thinking_budget: 99_999 },
    none: { thinking_budget: 0 },
  }[effort];
  return {
    generation_config: odd({ max_output_tokens: limit, temperature, thinking_config }),
    toolConfig: forces ? { functionCallingConfig: { mode: "ANY", allowedFunctionNames: [names.at(-1)] } } : undefined,
    tools: [{ functionDeclarations: names.map((name) => odd({ name, parametersJsonSchema: SCHEMA })) }],
    systemInstruction: system && { parts: [odd({ text: system })] },
    contents,
  };
}

const SPELLERS = { "openai-chat": chat, "openai-responses": responses, anthropic, gemini };
export const CLIENT_WIRES = Object.keys(SPELLERS);

/** With `unknown`, about half of its objects have a member that no wire knows, each with a value of its own. */
export function clientBody(wire, seed, { untidy = false, unknown = false } = {}) {
  const conversation = script(seeded(seed), untidy);
  const random = seeded(seed + 1);
  let members = 0;
  const odd = (object) => (unknown && random(2) ? { ...object, unheardOf: { mark: `{${members++}}` } } : object);
  const body = JSON.parse(JSON.stringify(odd(SPELLERS[wire](conversation, odd))));
  return { body, tags: conversation.tags, members };
}
