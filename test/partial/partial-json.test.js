import { describe, expect, test } from "vitest";
import { createPartialJson } from "../../bindings/partial/index.js";

function read(...fragments) {
  const json = createPartialJson();
  for (const fragment of fragments) json.push(fragment);
  return json;
}

describe("a prefix", () => {
  test.each([
    ["", undefined],
    [" \n", undefined],
    ["{", {}],
    ['{"ci', {}],
    ['{"city":', {}],
    ['{"city":"', { city: "" }],
    ['{"city":"Os', { city: "Os" }],
    ['{"n":12', {}],
    ['{"n":12 ', { n: 12 }],
    ["[1,-2.5e", [1]],
    ["[1,-2.5e3]", [1, -2500]],
    ["[tru", []],
    ["[true", [true]],
    ["[false,null", [false, null]],
    ['[[{"a":[', [[{ a: [] }]]],
    ['"a\\', "a"],
    ['"a\\u00e', "a"],
    ['"a\\u00e9', "aé"],
    ['"a\\ud83d', "a"],
    ['"a\\ud83d\\ude0', "a"],
    ['"a\\ud83d\\ude00', "a😀"],
    ['"a\ud83d', "a"],
    ['"a\ud83d\\ude00', "a😀"],
    ['"a\\ud83d"', "a\ud83d"],
    ["12", undefined],
    ["12\n", 12],
    ['{"a":"first","a":[', { a: [] }],
  ])("%j shows %j", (text, expected) => {
    expect(read(text).value).toStrictEqual(expected);
    expect(read(...text.split("")).value).toStrictEqual(expected);
  });
});

describe("text that is not JSON", () => {
  test.each([
    ["Sure! {}", undefined],
    ['{"a":1,}', { a: 1 }],
    ['{"a":1}{"b":2}', { a: 1 }],
    ['{"a":1},"b":2}', { a: 1 }],
    ['{"a" "b"}', {}],
    ["{a:1}", {}],
    ['{"a\\q":1}', {}],
    ['["a" "b"]', ["a"]],
    ['[["a"},"b"]', [["a"]]],
    ['[{"a":1],"b"]', [{ a: 1 }]],
    ["[1,,2]", [1]],
    ["[1,02,3]", [1]],
    ["[1,2.,3]", [1]],
    ["[1,-,3]", [1]],
    ["[1,+2,3]", [1]],
    ["[1,0x2,3]", [1]],
    ["[1,nul,3]", [1]],
    ['["ab\\xcd"]', ["ab"]],
    ['["ab\\u12g4cd"]', ["ab"]],
    ['["ab\ncd"]', ["ab"]],
    ['["ab\\ud83d\\q"]', ["ab"]],
  ])("%j keeps its last good value", (text, expected) => {
    expect(read(text, ',"more"]').value).toStrictEqual(expected);
    expect(read(...text.split("")).snapshot()).toStrictEqual(expected);
  });
});

test("the value is updated in place", () => {
  const json = read('{"list":["a');
  const { value } = json;
  const { list } = value;
  json.snapshot();
  json.push('b",2]}');
  expect(json.value).toBe(value);
  expect(json.value.list).toBe(list);
  expect(value).toStrictEqual({ list: ["ab", 2] });
});

test("__proto__ is an ordinary key, in the value and in snapshots", () => {
  const text = '{"__proto__":{"admin":true,"__proto__":"text"},"constructor":{"prototype":{"admin":true}}}';
  const json = createPartialJson();
  for (const char of text) {
    json.push(char);
    for (const value of [json.value, json.snapshot()]) expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
  }
  expect([JSON.stringify(json.value), JSON.stringify(json.snapshot())]).toEqual([text, text]);
  expect({}.admin).toBeUndefined();
});

describe("a snapshot", () => {
  test("has fresh containers along the changed path only", () => {
    const json = read('{"done":{"a":[1]},"open":[{"b":2},{"text":"he');
    const before = json.snapshot();
    json.push("llo");
    const after = json.snapshot();
    expect(before).toStrictEqual({ done: { a: [1] }, open: [{ b: 2 }, { text: "he" }] });
    expect(after).toStrictEqual({ done: { a: [1] }, open: [{ b: 2 }, { text: "hello" }] });
    expect(after.done).toBe(before.done);
    expect(after.open[0]).toBe(before.open[0]);
  });

  test("is the same object until something shows", () => {
    const json = read('{"a":["x');
    const before = json.snapshot();
    for (const fragment of ["", "\\", "u00", "zz"]) {
      json.push(fragment);
      expect(json.snapshot()).toBe(before);
    }
  });
});

describe("large input", () => {
  test("nesting 200,000 deep does not overflow the stack", () => {
    const depth = 200_000;
    const json = read("[".repeat(depth));
    json.snapshot();
    json.push(`"core"${"]".repeat(depth)}`);
    for (let value of [json.value, json.snapshot()]) {
      let levels = 0;
      for (; Array.isArray(value); levels++) [value] = value;
      expect([levels, value]).toEqual([depth, "core"]);
    }
  });

  test.each([
    ["string", JSON.stringify({ content: 'line "😀"\n'.repeat(150_000) })],
    ["key", JSON.stringify({ ["k".repeat(2_000_000)]: 1 })],
    ["number", `[0.${"1".repeat(2_000_000)}]`],
  ])("a 2 MB %s can be read after every fragment", (_, text) => {
    const json = createPartialJson();
    for (let at = 0; at < text.length; at += 12) {
      json.push(text.slice(at, at + 12));
      json.snapshot();
    }
    expect(JSON.stringify(json.snapshot())).toBe(JSON.stringify(JSON.parse(text)));
  });

  test("an array of 300,000 elements arrives whole", () => {
    const text = JSON.stringify(Array.from({ length: 300_000 }, (_, index) => index));
    const json = createPartialJson();
    for (const fragment of text.match(/.{1,12}/g)) json.push(fragment);
    expect(JSON.stringify(json.value)).toBe(text);
  });
});
