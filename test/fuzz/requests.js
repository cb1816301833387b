// Holds the Wasm request path to the TS engine: the same refusal, or the same body, path and changes, for any bytes.
import { deepStrictEqual } from "node:assert";
import { CLIENT_TARGETS, conversation, TARGETS } from "../request/generate.js";
import { seeded } from "../support/random.js";

const encoder = new TextEncoder();
const strictDecoder = new TextDecoder("utf-8", { fatal: true });
const LONG = "a long run of words that the scan will lift out of the body, ".repeat(2);

/** Values that the readers and writers look into, or that the scan treats apart. */
const ODD_VALUES = [
  ...[
    null,
    true,
    7,
    -1.5,
    [],
    {},
    "",
    " \n".repeat(200),
    "\u00a0\u3000\ufeff".repeat(80),
    LONG,
    ` ${LONG} `,
    `${LONG}\ud83d`,
  ],
  ...[
    `x-anthropic-billing-header: ${LONG}`,
    `JSON ${LONG}`,
    `https://example.com/${LONG}.pdf`,
    `\x7f${"0".repeat(19)}`,
  ],
  ...["data:image/png;base64,", "data:text/plain;base64,", "data:text/plain,", "data:image/png;base64, "].flatMap(
    (prefix) => [`${prefix}${"QUJD_-/+".repeat(20)}`, `${prefix}${" ".repeat(80)}`],
  ),
  ...[
    '{"a":-0}',
    '{"a":1e999}',
    '{"a":12345678901234567891}',
    '{"a":1,"a":2}',
    ' {"2":1,"1":[]} ',
    '{"a":"\\ud83d"}',
    "[1]",
    '{"a":',
  ].map((json) => json.replace("{", `{"words":"${LONG}",`)),
  ...[0.5, 1e21, 2 ** 60, "/", { 7: 1 }].map((value) => ({ words: LONG, value, 2: value })),
  { words: LONG, list: [1, -2, null, { deep: [true] }] },
  { output: LONG },
  { error: LONG },
  { $ref: LONG },
  { arguments: `{"a":"${LONG}"}` },
  [{ type: "text", text: LONG }],
  ...["object", "array", "OBJECT", "float", ["array", "null"], ["object"], [7], { type: "string" }].map((type) => ({
    type,
    description: LONG,
  })),
  ...["anyOf", "allOf", "oneOf"].map((key) => ({ type: "object", [key]: [{ properties: { a: { type: "array" } } }] })),
  ...["a b", "type", "properties", "items", "$ref", "", "x".repeat(65)].map((name) => ({
    type: "object",
    properties: { [name]: { type: "array" } },
  })),
  { type: "object", properties: { a: { $ref: "#/$defs/a" } }, $defs: { a: { $ref: "#/$defs/a" } } },
  { type: "object", definitions: { properties: { type: "ARRAY" } } },
];
const ODD_KEYS = [
  "type",
  "items",
  "properties",
  "strict",
  "arguments",
  "parameters",
  "input",
  "args",
  "text",
  "name",
  "enum",
  "not",
  "$ref",
  "cache_control",
  "tools",
  "__proto__",
];
const ODD_BYTES = [...encoder.encode('"\\{}[],:u0-.eE tn\n\0\x1f\x7f'), 0x80, 0xc2, 0xe2, 0xed, 0xf0, 0xff];

function containersOf(value) {
  return typeof value === "object" && value !== null ? [value, ...Object.values(value).flatMap(containersOf)] : [];
}

function bendValue(body, random) {
  const pick = (list) => list[random(list.length)];
  const container = pick(containersOf(random(3) ? body : [body.tools]));
  const key = Array.isArray(container) || random(3) ? pick(Object.keys(container)) : pick(ODD_KEYS);
  if (key === undefined) return;
  const isString = typeof container[key] === "string" && random(4) > 0;
  const value = structuredClone(pick(isString ? ODD_VALUES.filter((each) => typeof each === "string") : ODD_VALUES));
  Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
}

/** The same JSON as other serializers spell it. */
function respell(body, random) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  let text = JSON.stringify(body, null, [0, 0, 1, "\t"][random(4)]);
  if (random(4) === 0) text = text.replace(/[\u007f-\uffff]/g, escaped);
  if (random(6) === 0) text = text.replaceAll("/", "\\/");
  if (random(8) === 0)
    text = text.replace(/"[\w$]+"/g, (word) => (random(6) ? word : `"${escaped(word[1])}${word.slice(2)}`));
  if (random(8) === 0)
    text = text.replace(/"limit": ?\d+/g, (member) => `${member}${[".0", "e1", ',"limit":3', ',"7":-0'][random(4)]}`);
  return text;
}

function bendBytes(bytes, random) {
  const at = random(bytes.length);
  const inserted = random(3) ? [ODD_BYTES[random(ODD_BYTES.length)]] : [];
  return Uint8Array.from([
    ...bytes.subarray(0, at),
    ...inserted,
    ...(random(20) ? bytes.subarray(at + random(2)) : []),
  ]);
}

export function requestCase({ writeRequest }, seed) {
  const random = seeded(seed);
  const client = CLIENT_TARGETS[random(CLIENT_TARGETS.length)];
  const { request } = conversation(seed, { untidy: true });
  const extra = [{}, { output: { type: "json" } }, { reasoning: { effort: "high" } }][random(3)];
  const { path, body } = structuredClone(writeRequest({ ...request, ...extra }, client));
  for (let bends = random(4); bends > 0; bends--) bendValue(body, random);
  let bytes = encoder.encode(respell(body, random));
  if (random(3) === 0) bytes = bendBytes(bytes, random);
  const targets = [
    { ...client, model: "another-model" },
    ...Array.from({ length: 3 }, () => TARGETS[random(TARGETS.length)]),
  ];
  return { path, bytes, targets, limits: random(10) ? undefined : { depth: 4 + random(8), values: 20 + random(400) } };
}

function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error.name !== "RequestError") throw error;
    return { refused: error.message, status: error.status };
  }
}

function outcomes({ openExchange }, { path, bytes, targets, limits }, engine) {
  const exchange = attempt(() => openExchange(bytes, { path, engine, limits }));
  if (exchange.refused) return [exchange];
  return targets.map((target) =>
    attempt(() => {
      const { path, headers, body, changes } = exchange.translate(target);
      return { path, headers, changes, body: JSON.parse(strictDecoder.decode(body)) };
    }),
  );
}

/** Throws on the first seed at which the engines differ. Returns how many translations were written and refused. */
export function fuzzRequests(api, firstSeed, count) {
  const totals = { written: 0, refused: 0 };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const given = requestCase(api, seed);
    try {
      const expected = outcomes(api, given, "ts");
      deepStrictEqual(outcomes(api, given, "wasm"), expected);
      for (const { refused } of expected) totals[refused ? "refused" : "written"]++;
    } catch (cause) {
      throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
    }
  }
  return totals;
}
