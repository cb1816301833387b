import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { splitCallId } from "../../bindings/codec/answer/envelope-marker.js";
import { madeUpId } from "../../bindings/codec/answer/made-up-id.js";
import { ParseBudget } from "../../bindings/codec/request/parse-budget.js";
import { decodeEnvelope as decode, encodeEnvelope } from "../../bindings/envelope/format.js";
import { replay } from "../../bindings/replay/index.js";
import { utf8 } from "../support/bodies.js";
import { ofType } from "../support/parts.js";
import { callingTurn, FINAL_TURN, SIGNATURE, SIGNING_TARGETS, signedFrames } from "../support/scripted-upstream.js";
import { validate } from "../support/validators.js";
import { HISTORY_OF, requestOf, translated, upstreamOf } from "./exchange-support.js";
import { CLIENT_WIRES } from "./support.js";

const decodeEnvelope = (envelope) => decode(envelope, new ParseBudget(1000));

const ENVELOPE = /dfoldE[\w+/=-]+/g;
const CALLING = callingTurn({ name: "read", input: { path: "note.txt" } });
const historyIn = (body) => body.messages ?? body.input ?? body.contents;
const assistantIn = (history) =>
  JSON.parse(
    JSON.stringify(
      history.filter(
        ({ role, type }) => role === "assistant" || role === "model" || /^(reasoning|function_call)$/.test(type),
      ),
      (key, value) => (key === "cache_control" ? undefined : value),
    ),
  );

/** Runs a first exchange, and gives the client's history after it. */
async function firstTurn(wire, target, turn = CALLING, options = {}) {
  const { respond, completion } = translated(requestOf(wire, { stream: false }), target, options);
  const response = await respond(upstreamOf(signedFrames(target.wire, turn).map(utf8)));
  return { history: HISTORY_OF[wire](await response.json()), completion: await completion };
}

const edited = (history, from, to) => JSON.parse(JSON.stringify(history).replace(from, to));
const pairs = CLIENT_WIRES.flatMap((wire) =>
  SIGNING_TARGETS.flatMap((target) => (target.wire === wire ? [] : [[wire, target.wire, target]])),
);

describe.each(pairs)("from a client on %s to %s", (wire, _, target) => {
  const next = (history, to = target, options = {}) => translated(requestOf(wire, { history }), to, options);

  test.each([
    ["a call", CALLING],
    ["only text", FINAL_TURN],
  ])("a turn with %s returns as replay would send it", async (_, turn) => {
    const { history, completion } = await firstTurn(wire, target, turn);
    const results = ofType(completion.choice, "tool-call").map(({ id }) => ({ toolCallId: id, content: "ok" }));
    const { messages } = replay([{ role: "assistant", completion, results }], target);
    for (const engine of ["wasm", "ts"]) {
      expect(assistantIn(historyIn(next(history, target, { engine }).sent))).toStrictEqual(assistantIn(messages));
    }
  });

  test("the signature returns to a deployment whose answers name another model", async () => {
    const deployment = { ...target, model: "my-deployment" };
    const { history } = await firstTurn(wire, deployment);
    expect(JSON.stringify(next(history, deployment).sent)).toContain(SIGNATURE);
  });

  test("edited text and arguments go as edited, beside the signature", async () => {
    const { history } = await firstTurn(wire, target);
    const sent = JSON.stringify(next(edited(edited(history, "Reading it.", "Edited."), "note.txt", "other.txt")).sent);
    expect([/Edited\..*other\.txt/.test(sent), /Reading|note\.txt/.test(sent), sent.includes(SIGNATURE)]).toStrictEqual(
      [true, false, true],
    );
  });

  test.each([
    ["another host", (history) => next(history, { ...target, provider: "other" })],
    ["the client's own wire", (history) => next(history, { wire, model: "m" })],
    ["a cut envelope", (history) => next(edited(history, ENVELOPE, (envelope) => envelope.slice(0, -8)))],
    ["a changed envelope", (history) => next(edited(history, /(dfoldE01.{40})./g, "$1A"))],
    ["a later version", (history) => next(edited(history, /dfoldE01/g, "dfoldE99"))],
  ])("with %s, nothing opaque is sent and the drop is listed", async (how, translate) => {
    const { sent, changes } = translate((await firstTurn(wire, target)).history);
    const text = JSON.stringify(sent);
    expect([text.includes("dfold"), text.includes(SIGNATURE), text.includes("Reading it.")]).toStrictEqual([
      false,
      false,
      true,
    ]);
    expect(changes).toContainEqual(expect.objectContaining({ kind: "dropped", what: "signature" }));
    if (!how.includes("own")) validate(historyIn(sent), { wire: target.wire });
  });

  test("no envelope is written when there is nothing to carry, or when they are switched off", async () => {
    const plain = await firstTurn(wire, target, { text: CALLING.text, calls: CALLING.calls });
    const switchedOff = await firstTurn(wire, target, CALLING, { envelopes: false });
    expect(JSON.stringify([plain.history, switchedOff.history])).not.toMatch(ENVELOPE);
  });
});

test("thinking that one deployment signed does not go to another", async () => {
  const { history } = await firstTurn("openai-chat", { wire: "anthropic", model: "first" });
  const { sent } = translated(requestOf("openai-chat", { history }), { wire: "anthropic", model: "second" });
  expect(JSON.stringify(sent)).not.toContain(SIGNATURE);
});

test.each([true, false])(
  "a result right after its call does not cut the signature off, with stream %s",
  async (stream) => {
    const [wire, target] = ["openai-responses", { wire: "gemini", model: "gemini-3-pro" }];
    const parts = [{ functionCall: { name: "a" }, thoughtSignature: SIGNATURE }, { functionCall: { name: "b" } }];
    const chunk = utf8(`data: ${JSON.stringify({ candidates: [{ content: { parts }, finishReason: "STOP" }] })}\n\n`);
    const text = await (await translated(requestOf(wire, { stream }), target).respond(upstreamOf([chunk]))).text();
    const { output } = stream ? JSON.parse(text.split("data: ").at(-1)).response : JSON.parse(text);
    const history = output.flatMap((item) =>
      item.call_id ? [item, { type: "function_call_output", call_id: item.call_id, output: "ok" }] : item,
    );
    const { contents } = translated(requestOf(wire, { history }), target).sent;
    expect(contents[1].parts).toMatchObject([parts[0]]);
  },
);

test("envelopes of version 1 still open", () => {
  const cases = JSON.parse(readFileSync(new URL("../fixtures/v1/envelopes.json", import.meta.url)));
  expect(cases.length).toBe(pairs.length * 2);
  for (const { wire, target, history, assistant } of cases) {
    expect(assistantIn(historyIn(translated(requestOf(wire, { history }), target).sent))).toStrictEqual(assistant);
  }
});

test("a made-up call id never reads as one with an envelope", () => {
  const ids = Array.from({ length: 2000 }, () => madeUpId("call_"));
  expect(ids.map(splitCallId)).toStrictEqual(ids.map((id) => ({ id })));
});

describe("an envelope", () => {
  const issuer = { wire: "anthropic", provider: "anthropic" };
  const contents = { ...issuer, reasoning: { content: [{ type: "text", text: "ÿÿÿ>>>??? 東", signature: "s" }] } };

  test("is base64 as a whole, and reads the same in either alphabet", () => {
    const padded = encodeEnvelope(contents, true);
    const bytes = Buffer.from(padded, "base64");
    expect([bytes.toString("base64"), bytes.toString("base64url")]).toStrictEqual([
      padded,
      encodeEnvelope(contents, false),
    ]);
    expect(padded).toMatch(/[+/]/);
    for (const form of ["base64", "base64url"]) expect(decodeEnvelope(bytes.toString(form))).toStrictEqual(contents);
  });

  test("over 16 MiB is not read", () => {
    expect(decodeEnvelope(`dfoldE01${"A".repeat(2 ** 24)}`)).toBe("is over 16 MiB");
  });

  test.each([
    { reasoning: { content: "text" } },
    { reasoning: { content: [{ type: "constructor" }] } },
    { reasoning: { content: [], additionalParams: { deep: JSON.parse(`${"[".repeat(99)}${"]".repeat(99)}`) } } },
    { turn: { parts: [{ type: "text", length: -1 }] } },
    { turn: { parts: [{ type: "tool-call", id: "a", provider: "b" }] } },
  ])("with a right checksum and the wrong form is damaged (%#)", (wrong) => {
    expect(decodeEnvelope(encodeEnvelope({ ...issuer, ...wrong }, false))).toBe("is damaged");
  });
});
