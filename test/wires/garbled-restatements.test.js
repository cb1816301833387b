import { expect, test } from "vitest";
import { decode } from "../support/decode.js";
import { response, responsesBody } from "../support/events.js";

const WORDS = "Good day";
const at = { output_index: 0, item_id: "i1" };
const part = { type: "output_text", text: WORDS };
const summary = { type: "summary_text", text: WORDS };

/** For each kind of item: how it opens, how it closes, and the events between. */
const ITEMS = {
  message: [
    { content: [] },
    { content: [part] },
    response("output_text.delta", { ...at, delta: WORDS }),
    response("output_text.done", { ...at, text: WORDS }),
    response("content_part.done", { ...at, part }),
  ],
  reasoning: [
    { summary: [] },
    { summary: [summary], encrypted_content: "CIPHER" },
    response("reasoning_summary_text.delta", { ...at, delta: WORDS }),
    response("reasoning_summary_text.done", { ...at, text: WORDS }),
    response("reasoning_summary_part.done", { ...at, part: summary }),
  ],
  web_search_call: [{}, { action: { query: WORDS } }],
};

test.each(Object.entries(ITEMS))(
  "an invalid byte in any one restatement leaves a %s whole",
  (type, [opening, closing, ...between]) => {
    const item = { type, id: "i1", ...closing };
    const body = Buffer.from(
      responsesBody(
        response("output_item.added", { output_index: 0, item: { type, id: "i1", ...opening } }),
        between,
        response("output_item.done", { output_index: 0, item }),
        response("completed", { response: { status: "completed", output: [item] } }),
      ),
    );
    const partsOf = (bytes) => {
      const { choice, unknown } = decode(bytes).completion;
      return { choice, unknown };
    };
    const expected = partsOf(body);
    const places = [...body.toString().matchAll(/(?<!"delta":")Good|CIPHER/g)];
    expect(places.length).toBeGreaterThan(1);
    for (const { index } of places) expect(partsOf(body.with(index, 0xff)), `at ${index}`).toStrictEqual(expected);
  },
);
