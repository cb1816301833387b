import { describe, expect, test } from "vitest";
import { replay } from "../../bindings/replay/index.js";
import { WIRES } from "../support/synthetic.js";
import { answered, call, labels, made } from "./support.js";

const bytes = Uint8Array.of(0x89, 0x50, 0x4e, 0x47);
const data = "iVBORw==";
const withResult = (content, wire = "openai-chat") => replay([answered(made(wire, [call("a")]), content)], { wire });

describe.each([
  ["Uint8Array", bytes],
  ["Buffer", Buffer.from(bytes)],
  ["stored Buffer", Buffer.from(bytes).toJSON()],
  ["Float32Array", new Float32Array(1)],
  ["DataView", new DataView(bytes.buffer)],
  ["ArrayBuffer", bytes.buffer],
  ["SharedArrayBuffer", new SharedArrayBuffer(4)],
  ["Blob", new Blob([bytes])],
  ["File", new File([bytes], "a.png")],
])("a %s in a result", (_, value) => {
  test.each(WIRES)("is a notice and a change on %s, at any depth", (wire) => {
    for (const content of [value, { pages: [new Map([["shot", value]])] }]) {
      const { messages, changes } = withResult(content, wire);
      expect(JSON.stringify(messages)).toContain("[4 bytes, not sent]");
      expect(labels(changes)).toStrictEqual(["0 dropped result"]);
    }
  });
});

test("a stream in a result is a notice and a change", () => {
  const { messages, changes } = withResult([new Response("a"), new Blob([bytes]).stream()]);
  expect(JSON.parse(messages[1].content)).toStrictEqual(["[a stream, not sent]", "[a stream, not sent]"]);
  expect(labels(changes)).toStrictEqual(["0 dropped result"]);
});

test.each([
  { type: "image", source: { type: "base64", media_type: "image/png", data } },
  { type: "image_url", image_url: { url: "https://example.com/a.png" } },
  { type: "input_file", file_id: "file_1" },
  { type: "input_audio", input_audio: { data, format: "wav" } },
  { type: "image", mimeType: "image/png", data },
  { type: "resource", resource: { mimeType: "application/pdf", blob: data } },
  { inlineData: { mimeType: "image/png", data } },
  { image: { format: "png", source: { bytes: data } } },
  { screenshot: `data:image/png;base64,${data}` },
])("the media block %j is reported as text", (block) => {
  const { messages, changes } = withResult({ content: [block] });
  expect(JSON.parse(messages[1].content)).toStrictEqual({ content: [block] });
  expect(labels(changes)).toStrictEqual(["0 rewritten result"]);
});

test("data that only resembles media is no change", () => {
  expect(withResult([{ type: "file", url: "https://example.com/a" }, { image: "nginx" }]).changes).toStrictEqual([]);
});

test("a Map, a Set and an Error keep their contents", () => {
  const { messages } = withResult([new Map([["a", 1]]), new Set([2]), new Error("no")]);
  expect(messages[1].content).toBe('[[["a",1]],[2],"no"]');
});

test("an integer that a double cannot hold is found after millions of escapes", () => {
  const json = `{"s":"${"\\n".repeat(6_000_000)}","f":0.12345678901234567891,"n":-12345678901234567891}`;
  const { changes } = replay([answered(made("anthropic", [call("a", {}, json)]))], { wire: "anthropic" });
  expect(changes.map(({ message }) => message)).toStrictEqual([
    "A number in the call a goes as a string, which keeps its digits",
  ]);
});
