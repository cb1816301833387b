import { describe, expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { ofType } from "../support/parts.js";
import { SAMPLE_TURN, WIRES } from "../support/synthetic.js";

describe.each(WIRES)("the sample turn on %s", (wire) => {
  const { items, completion } = decode(syntheticBody(wire));

  test("is detected and completes with its usage", () => {
    expect(completion).toMatchObject({ status: "complete", wire, provider: wire, errors: [], unknown: [] });
    expect(completion.final).toMatchObject({
      finishReason: "tool-calls",
      usage: { inputTokens: 21, outputTokens: 34, totalTokens: 55 },
    });
    expect(items.at(-1)).toStrictEqual({ type: "final", final: completion.final });
  });

  test("has its parts in order", () => {
    const [reasoning, text, ...calls] = completion.choice;
    expect(reasoning.content[0].text).toBe("Two cities, so two calls.");
    expect(text.text).toBe('Checking Zürich and "東京" now 🌦.\n');
    expect(calls.map((call) => [call.id, call.function.name, call.function.arguments])).toStrictEqual([
      ["call_a", "weather", { city: "Zürich" }],
      ["call_b", "weather", { city: "東京", days: 3 }],
    ]);
  });

  test("emits each delta unmerged", () => {
    expect(ofType(items, "text").map((item) => item.text)).toStrictEqual(SAMPLE_TURN.text);
    expect(ofType(items, "reasoning-delta").map((item) => item.reasoning)).toStrictEqual(SAMPLE_TURN.reasoning);
  });
});
