// Each wire's rules for rejecting a request, written apart from the code that they check.
// A validator throws, as the provider would answer 400.
import assert from "node:assert";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isBlank = (text) => text.trim() === "";
const ofType = (blocks, type) => (Array.isArray(blocks) ? blocks.filter((block) => block.type === type) : []);
const members = (blocks, name) => (blocks ?? []).flatMap((block) => block[name] ?? []);

function checkIds(ids, pattern) {
  for (const id of ids) assert.match(id, pattern);
  assert.equal(new Set(ids).size, ids.length, "an id is repeated");
}

/** Calls and results must match between each message and the next, and at both ends. */
function checkPairs(messages, callsOf, resultsOf) {
  for (let at = -1; at < messages.length; at++) {
    const [calls, results] = [
      messages[at] ? callsOf(messages[at]) : [],
      messages[at + 1] ? resultsOf(messages[at + 1]) : [],
    ];
    assert.deepEqual(results, calls, `the results after message ${at} do not match its calls`);
  }
}

/** For wires with one `tool` message a result. */
function checkToolMessages(messages, callLabel, resultLabel) {
  let waiting = [];
  for (const message of messages) {
    if (message.role === "tool") {
      assert.equal(resultLabel(message), waiting.shift() ?? assert.fail("a result has no call"));
      assert.equal(typeof message.content, "string");
    } else {
      assert.deepEqual(waiting, [], "a call has no result");
      assert.notDeepEqual(message.tool_calls, []);
      waiting = (message.tool_calls ?? []).map(callLabel);
    }
  }
  assert.deepEqual(waiting, [], "a call has no result");
}

function checkFunctionCalls(messages, idPattern) {
  checkToolMessages(
    messages,
    (call) => call.id,
    (result) => result.tool_call_id,
  );
  const calls = members(messages, "tool_calls");
  checkIds(
    calls.map((call) => call.id),
    idPattern,
  );
  for (const call of calls.filter(({ custom }) => typeof custom?.input !== "string"))
    assert(call.type === "function" && isObject(JSON.parse(call.function.arguments)));
}

function chat(messages, { provider = "" }) {
  const isMistral = provider.startsWith("mistral");
  checkFunctionCalls(messages, isMistral ? /^[A-Za-z0-9]{9}$/ : /^.{1,64}$/);
  for (const [at, message] of messages.entries()) {
    if (isMistral) assert(!(message.role === "user" && messages[at - 1]?.role === "tool"));
    if (message.role !== "assistant") continue;
    assert(message.content || message.refusal || message.tool_calls, "neither content nor calls");
    if (provider === "deepseek") assert.equal(typeof message.reasoning_content, "string");
    if (provider === "groq" || isMistral) {
      for (const key of Object.keys(message)) assert.match(key, /^(role|content|tool_calls|prefix)$/);
    }
  }
}

function responses(items) {
  const calls = ofType(items, "function_call");
  checkIds(
    calls.map((call) => call.call_id),
    /^.{1,64}$/,
  );
  for (const kind of ["function_call", "custom_tool_call", "local_shell_call", "shell_call", "apply_patch_call"]) {
    const ids = (type) => ofType(items, type).map((item) => item.call_id);
    assert.deepEqual(ids(`${kind}_output`), ids(kind), `${kind} items and their outputs do not match`);
  }
  for (const call of calls) assert(isObject(JSON.parse(call.arguments)) && (call.id ?? "fc").startsWith("fc"));
  for (const [at, item] of items.entries()) {
    assert(!("created_by" in item));
    if (item.type === "message") assert(item.id && item.content.length > 0);
    if (item.type !== "reasoning") continue;
    assert(item.id && Array.isArray(item.summary));
    const next = items[at + 1];
    assert(
      next && next.role !== "user" && !next.type?.endsWith("_output"),
      "reasoning lacks the item that followed it",
    );
  }
}

function anthropic(messages) {
  const ids = (message) => ofType(message.content, "tool_use").map((block) => block.id);
  checkPairs(messages, ids, (message) => ofType(message.content, "tool_result").map((block) => block.tool_use_id));
  checkIds(messages.flatMap(ids), /^[a-zA-Z0-9_-]{1,64}$/);
  for (const { content } of messages) {
    assert(content.length > 0, "a message is empty");
    for (const block of ofType(content, "text")) assert(!isBlank(block.text), "a text block is blank");
    for (const block of ofType(content, "thinking")) assert(block.signature, "thinking is unsigned");
    for (const block of ofType(content, "tool_use")) assert(isObject(block.input));
    if (ids({ content }).length === 0) assert.doesNotMatch(content.at(-1).type ?? "", /thinking/);
  }
}

function gemini(contents, { model = "" }) {
  const labels = (name) => (content) => members(content.parts, name).map((call) => [call.id, call.name]);
  checkPairs(contents, labels("functionCall"), labels("functionResponse"));
  for (const { parts } of contents) {
    assert(parts.length > 0, "a turn has no parts");
    for (const { response } of members(parts, "functionResponse")) assert(isObject(response));
    for (const call of members(parts, "functionCall")) assert(isObject(call.args) && !("partialArgs" in call));
    const first = parts.find((part) => part.functionCall);
    if (first && model.startsWith("gemini-3")) assert(first.thoughtSignature, "the first call is unsigned");
  }
}

function interactions(steps) {
  const calls = ofType(steps, "function_call");
  checkIds(
    calls.map((call) => call.id),
    /./,
  );
  assert.deepEqual(
    ofType(steps, "function_result").map((result) => [result.call_id, result.name]),
    calls.map((call) => [call.id, call.name]),
  );
  for (const call of calls) assert(isObject(call.arguments));
  for (const thought of ofType(steps, "thought")) assert(thought.signature, "a thought is unsigned");
}

function ollama(messages) {
  const label = (id, name) => `${id} ${name}`;
  checkToolMessages(
    messages,
    (call) => label(call.id, call.function.name),
    (result) => label(result.tool_call_id, result.tool_name),
  );
  for (const { content } of messages) assert.equal(typeof content, "string");
  for (const call of members(messages, "tool_calls")) assert(isObject(call.function.arguments));
}

function cohere(messages) {
  checkFunctionCalls(messages, /./);
  for (const { content, tool_calls } of messages) {
    if (tool_calls) assert(typeof content !== "string" && ofType(content, "text").length === 0, "text beside calls");
    else assert(content.length > 0, "a message is empty");
  }
}

function bedrock(messages) {
  const uses = ({ content }) => members(content, "toolUse").filter((use) => use.type !== "server_tool_use");
  const results = ({ role, content }) => (role === "user" ? members(content, "toolResult") : []);
  const ids = (blocks) => blocks.map((block) => block.toolUseId);
  checkPairs(
    messages,
    (message) => ids(uses(message)),
    (message) => ids(results(message)),
  );
  checkIds(ids(messages.flatMap(uses)), /^[a-zA-Z0-9_-]{1,64}$/);
  for (const [at, message] of messages.entries()) {
    assert.notEqual(message.role, messages[at - 1]?.role, "two neighbours have one role");
    assert(message.content.length > 0 && message.content.every((block) => Object.keys(block).length === 1));
    const texts = members([...message.content, ...members(results(message), "content")], "text");
    for (const text of texts) assert(!isBlank(text), "a text is blank");
    for (const use of uses(message)) assert(isObject(use.input) && /^[a-zA-Z0-9_-]{1,64}$/.test(use.name));
  }
}

const VALIDATORS = {
  "openai-chat": chat,
  "openai-responses": responses,
  anthropic,
  gemini,
  "gemini-interactions": interactions,
  ollama,
  cohere,
  bedrock,
};

/** `target` is the options that were given to `replay`. */
export function validate(messages, target) {
  assert.deepStrictEqual(JSON.parse(JSON.stringify(messages)), messages, "the messages are not plain JSON");
  VALIDATORS[target.wire](messages, target);
}
