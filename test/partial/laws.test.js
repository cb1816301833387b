import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createPartialJson } from "../../bindings/partial/index.js";

const RUNS = { seed: 7, numRuns: 500 };

const space = fc.constantFrom("", "", " ", "\n\t", "\r");
const wellFormedPieces = [..."a é😀/{],:", "\\n", "\\b\\f\\r\\t", '\\"', "\\\\", "\\/", "\\u00E9", "\\ud83d\\uDE00"];
const loneSurrogates = ["\ud83d", "\ude00", "\\ud83d", "\\ude00"];
const scalar = fc.oneof(
  fc.constantFrom("true", "false", "null", "-0", "0", "1E+2", "1e999", "12345678901234567890", "-0.50e-3"),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
);

/** JSON as text, so that spacing, escapes and number forms vary too. A final space ends a bare number. */
function jsonText({ pieces, uniqueKeys }) {
  const string = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => `"${parts.join("")}"`);
  const key = fc.oneof(string, fc.constantFrom('"__proto__"', '"a"', '"0"', '"length"'));
  const padded = (inner) => fc.tuple(space, inner, space).map((parts) => parts.join(""));
  const selector = (member) => (uniqueKeys ? JSON.parse(member[0]) : member);
  const { value } = fc.letrec((tie) => ({
    value: padded(fc.oneof({ maxDepth: 4 }, scalar, string, tie("array"), tie("object"))),
    array: fc.array(tie("value"), { maxLength: 4 }).map((elements) => `[${elements.join(",") || " "}]`),
    object: fc
      .uniqueArray(fc.tuple(padded(key), tie("value")), { maxLength: 4, selector })
      .map((members) => `{${members.map((member) => member.join(":")).join(",")}}`),
  }));
  return value.map((text) => `${text} `);
}

const anyJson = jsonText({ pieces: [...wellFormedPieces, ...loneSurrogates], uniqueKeys: false });
const tidyJson = jsonText({ pieces: wellFormedPieces, uniqueKeys: true });
const sizes = fc.array(fc.integer({ min: 1, max: 15 }), { minLength: 1 });

function* cut(text, lengths) {
  for (let at = 0, index = 0; at < text.length; index++) {
    const end = at + lengths[index % lengths.length];
    yield text.slice(at, end);
    at = end;
  }
}

function read(fragments) {
  const json = createPartialJson();
  for (const fragment of fragments) json.push(fragment);
  return json.value;
}

const isContainer = (value) => typeof value === "object" && value !== null;

function grewFrom(before, after) {
  if (before === undefined) return true;
  if (typeof before === "string") return after.startsWith(before) && before.isWellFormed();
  if (!isContainer(before)) return Object.is(before, after);
  return (
    Array.isArray(before) === Array.isArray(after) &&
    Object.keys(before).every((key) => Object.hasOwn(after, key) && grewFrom(before[key], after[key]))
  );
}

function sharesWhatIsEqual(before, after) {
  if (!isContainer(before)) return true;
  if (isDeepStrictEqual(before, after)) return before === after;
  return Object.keys(before).every((key) => sharesWhatIsEqual(before[key], after[key]));
}

test("the final value equals JSON.parse, wherever the text is split", () => {
  fc.assert(
    fc.property(anyJson, sizes, (text, lengths) => {
      const expected = JSON.parse(text);
      expect(read(cut(text, lengths))).toStrictEqual(expected);
      for (let at = 0; at < text.length; at++) {
        if (!isDeepStrictEqual(read([text.slice(0, at), text.slice(at)]), expected)) return false;
      }
      return true;
    }),
    RUNS,
  );
});

test("the value only grows, its strings stay well formed, and unchanged containers keep their identity", () => {
  fc.assert(
    fc.property(tidyJson, sizes, (text, lengths) => {
      const json = createPartialJson();
      let before = json.snapshot();
      for (const fragment of cut(text, lengths)) {
        json.push(fragment);
        const after = json.snapshot();
        expect([grewFrom(before, after), sharesWhatIsEqual(before, after)]).toEqual([true, true]);
        before = after;
      }
    }),
    RUNS,
  );
});

test("every snapshot stays equal to the value of its prefix, valid or not", () => {
  const damage = fc.option(fc.tuple(fc.nat(), fc.constantFrom(...'"\\,:[]{}x-\n', "")));
  fc.assert(
    fc.property(anyJson, damage, sizes, (whole, edit, lengths) => {
      const at = edit ? edit[0] % whole.length : 0;
      const text = edit ? whole.slice(0, at) + edit[1] + whole.slice(at + 1) : whole;
      const json = createPartialJson();
      const snapshots = [];
      const expected = [];
      let prefix = "";
      for (const fragment of cut(text, lengths)) {
        json.push(fragment);
        prefix += fragment;
        snapshots.push(json.snapshot());
        expected.push(read([prefix]));
      }
      expect(snapshots).toStrictEqual(expected);
    }),
    RUNS,
  );
});
