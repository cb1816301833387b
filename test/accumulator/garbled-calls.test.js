import { expect, test } from "vitest";
import { concat, utf8 } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { callPiece, callStart, chatBody, finish, response, responsesBody } from "../support/events.js";

const ITEM = { type: "function_call", id: "fc_1", call_id: "call_1", name: "remove", arguments: '{"a":1}' };

/** A call's two events and the final output. Each `~` becomes a byte that is not UTF-8. */
function decodeCall(added, done) {
  const body = responsesBody(
    response("created", { response: { id: "resp_1" } }),
    response("output_item.added", { output_index: 0, item: { ...ITEM, arguments: "", ...added } }),
    response("output_item.done", { output_index: 0, item: { ...ITEM, status: "completed", ...done } }),
    response("completed", { response: { status: "completed", output: [ITEM] } }),
  );
  const { choice, errors } = decode(body.map((byte) => (byte === 0x7e ? 0xff : byte))).completion;
  return [choice.map((call) => [call.id, call.function.name, call.function.arguments]), errors.map(({ code }) => code)];
}

test.each([{ name: "rem~ove" }, { call_id: "call_~1" }, { arguments: '{"~a":1}' }])(
  "a closing item with an invalid byte, %j, changes nothing that the call had",
  (garbled) => {
    expect(decodeCall({}, garbled)).toStrictEqual([[["call_1", "remove", { a: 1 }]], []]);
  },
);

test("the final output's arguments do not deliver a call whose only name had an invalid byte", () => {
  expect(decodeCall({ name: "" }, { name: "rem~ove" })).toStrictEqual([[], ["malformed-tool-call"]]);
});

test.each([
  ['data: :{"arguments":"/old"}}]}}]}', [], ["malformed-frame", "malformed-tool-call"]],
  ['data: :"/old"}}]}}]}', [], ["malformed-frame", "malformed-tool-call"]],
  ['data: : cost {"cents":1}', ['{"path":"reports"}'], []],
])("among a call's fragments, %s is a comment only if it is not the tail of a frame", (line, calls, codes) => {
  const before = chatBody(callStart(0, "call_1", "remove", '{"path":"reports'));
  const after = chatBody(callPiece(0, '"}'), finish("tool_calls"), "[DONE]");
  const { choice, errors } = decode(concat([before, utf8(`${line}\n\n`), after])).completion;
  expect([choice.map((call) => call.function.argumentsJson), errors.map(({ code }) => code)]).toStrictEqual([
    calls,
    codes,
  ]);
});
