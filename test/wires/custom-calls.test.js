import { describe, expect, test } from "vitest";
import { bodyOf } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { chunk, finish, response } from "../support/events.js";
import { callParts, ofType } from "../support/parts.js";
import { codesOf, folding, letters } from "./support.js";

const PATCH = '{}*** Begin Patch\n+ "not JSON" {"a":1}{"a":1}\n*** End Patch';
const item = { type: "custom_tool_call", call_id: "x", name: "patch" };

/** By wire: the events up to the call's last fragment, and those that end it. */
const WIRES = {
  "openai-chat": (input) => [
    [
      chunk({ tool_calls: [{ index: 0, id: "x", type: "custom", custom: { name: "patch", input: "" } }] }),
      ...letters(input).map((letter) => chunk({ tool_calls: [{ index: 0, custom: { input: letter } }] })),
    ],
    [finish("tool_calls"), "[DONE]"],
  ],
  "openai-responses": (input) => [
    [
      response("output_item.added", { output_index: 0, item }),
      ...letters(input).map((delta) => response("custom_tool_call_input.delta", { output_index: 0, delta })),
    ],
    [
      response("output_item.done", { output_index: 0, item: { ...item, input, status: "completed" } }),
      response("completed", { response: { status: "completed" } }),
    ],
  ],
};

describe.each(Object.entries(WIRES))("%s", (wire, eventsOf) => {
  test.each([PATCH, '{"a":1}', "null", ""])("delivers the text %j as it is", (input) => {
    const { items, completion } = decode(bodyOf(wire, eventsOf(input).flat()));
    expect(callParts(completion)).toStrictEqual([
      {
        type: "tool-call",
        id: "x",
        provider: { callId: "x" },
        function: { name: "patch", arguments: input, argumentsJson: JSON.stringify(input) },
        additionalParams: { custom: true },
      },
    ]);
    expect(
      ofType(items, "tool-call-delta")
        .map(({ content }) => content.delta ?? "")
        .join(""),
    ).toBe(input);
    expect(completion.final.finishReason).toBe("tool-calls");
  });

  test("does not deliver a call that the wire never closed", () => {
    const ending = wire === "openai-chat" ? finish("length") : response("incomplete", { response: {} });
    const completion = folding(wire)(eventsOf('{"a":1}')[0], ending);
    expect([completion.choice, codesOf(completion)]).toStrictEqual([[], ["incomplete-tool-call"]]);
  });
});

test("a search that xAI ran itself stays unknown, and a namespace is kept", () => {
  const output = [
    { ...item, call_id: "xs_call_1", input: "q" },
    { ...item, input: "ls", namespace: "tools" },
  ];
  const { choice, unknown } = folding("openai-responses")(response("completed", { response: { output } }));
  expect(unknown).toStrictEqual([{ position: 0, kind: item.type, value: output[0] }]);
  expect(choice.map(({ additionalParams }) => additionalParams)).toStrictEqual([{ namespace: "tools", custom: true }]);
});
