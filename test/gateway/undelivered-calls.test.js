// A stream that is written for a client is never more successful than its completion.
import { describe, expect, test } from "vitest";
import { framesOf, utf8 } from "../support/bodies.js";
import { ENGINES } from "../support/decode.js";
import { block, callPiece, callStart, chunk, finish, messageEnd, messageStart, says } from "../support/events.js";
import { CLIENT_WIRES, eventsOf, transcodeChunks } from "./support.js";

const joined = (events, pick) => events.map((event) => pick(event) ?? "").join("");
const parses = (text) => {
  try {
    return Boolean(JSON.parse(text));
  } catch {
    return false;
  }
};

/** The ids of the calls that the most eager client of each wire would have run. */
const RUNNABLE = {
  // Some Chat clients run a call as soon as its text parses.
  "openai-chat": (events) => {
    const pieces = events.flatMap((event) => event.choices?.[0]?.delta.tool_calls ?? []);
    const textOf = ({ index }) => joined(pieces, (piece) => (piece.index === index ? piece.function?.arguments : ""));
    return pieces.flatMap((piece) => (piece.id && parses(textOf(piece)) ? piece.id : []));
  },
  "openai-responses": (events) =>
    events.flatMap(({ type, item }) => (type === "response.output_item.done" && item.call_id) || []),
  anthropic: (events) =>
    events.flatMap(({ content_block: start, index }) =>
      start?.id && events.some((event) => event.type === "content_block_stop" && event.index === index) ? start.id : [],
    ),
  gemini: (events) =>
    events.flatMap((event) => event.candidates?.[0].content.parts ?? []).flatMap((part) => part.functionCall?.id ?? []),
  "ai-sdk-ui": (events) => events.flatMap((event) => (event.type === "tool-input-available" ? event.toolCallId : [])),
  "ag-ui": (events) => events.flatMap((event) => (event.type === "TOOL_CALL_END" ? event.toolCallId : [])),
};
const isError = ({ error, type }) => Boolean(error) || type === "error" || type === "RUN_ERROR";

const use = (index, id) =>
  block(index, { type: "tool_use", id, name: "f" }, { type: "input_json_delta", partial_json: '{"n":1}' });
const pieces = (index) => ['{"n":"', "a", "b", "c", '"}'].map((piece) => callPiece(index, piece));
const DAMAGED = utf8('data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"argu\n\n');

const targets = [...CLIENT_WIRES, "ai-sdk-ui", "ag-ui"];
describe.each(targets.flatMap((to) => ENGINES.map((engine) => ({ to, engine }))))("to $to on $engine", (options) => {
  function seen(frames) {
    const { text } = transcodeChunks(frames, options);
    const events = eventsOf(text);
    return { text, runnable: RUNNABLE[options.to](events), fails: events.some(isError) };
  }
  const chat = (...events) => framesOf("openai-chat", events.flat());
  const anthropic = (...events) => framesOf("anthropic", events.flat());

  test("delivered calls can be run", () => {
    const frames = chat(callStart(0, "a"), pieces(0), callStart(1, "b"), pieces(1), finish("tool_calls"));
    expect(seen(frames)).toMatchObject({ runnable: ["a", "b"], fails: false });
  });

  test("a call that looks whole cannot be run if the stream is cut before its delivery", () => {
    const frames = chat(callStart(0, "a"), pieces(0), callStart(1, "b"), pieces(1));
    expect(seen(frames)).toMatchObject({ runnable: [], fails: true });
  });

  test("a call that lost a fragment cannot be run", () => {
    const frames = chat(callStart(0, "a"), pieces(0), finish("tool_calls")).with(3, DAMAGED);
    expect(seen(frames)).toMatchObject({ runnable: [], fails: true });
  });

  test("text that lost a frame ends in an error", () => {
    const frames = chat(says("a"), says("b"), says("c"), finish()).with(1, utf8('data: {"choi\n\n'));
    expect(seen(frames)).toMatchObject({ fails: true });
  });

  test("a delivered call that Anthropic takes back cannot be run", () => {
    const frames = anthropic(messageStart(), use(0, "a"), use(1, "b"), messageEnd("schema_enforcement_failed"));
    expect(seen(frames)).toMatchObject({ runnable: [], fails: true });
  });

  test("a call that the token limit cut cannot be run", () => {
    const frames = chat(callStart(0, "a"), pieces(0).slice(0, -1), finish("length"));
    expect(seen(frames)).toMatchObject({ runnable: [], fails: options.to === "ag-ui" });
  });

  test("what was waiting behind a call reaches the client before an error", () => {
    const words = block(2, { type: "text", text: "" }, { type: "text_delta", text: "Waited" });
    const { text, ...outcome } = seen(anthropic(messageStart(), use(0, "a"), use(1, "b"), words));
    expect({ ...outcome, hasText: text.includes("Waited") }).toStrictEqual({
      runnable: ["a", "b"],
      fails: true,
      hasText: true,
    });
  });

  test("a call is not announced under the first piece of its name", () => {
    const rest = chunk({ tool_calls: [{ index: 0, function: { name: "_weather" } }] });
    const { text, ...outcome } = seen(chat(callStart(0, "a", "get"), rest, pieces(0), finish("tool_calls")));
    expect(outcome).toStrictEqual({ runnable: ["a"], fails: false });
    expect(new Set(text.match(/"get\w*"/g))).toStrictEqual(new Set(['"get_weather"']));
  });
});
