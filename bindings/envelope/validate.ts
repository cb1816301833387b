// A checksum shows only that an envelope is undamaged. Any client can compute one, so the contents are checked too.
import { WIRES } from "../hosts/wires.js";
import { type Field, isObject } from "../util/json.js";

type Check = (field: Field) => boolean;

/** Copying and serialising a value recurse, so a deeper one could overflow the stack. */
const MAX_DEPTH = 64;

function isShallow(value: Field, allowed: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return allowed > 0 && Object.values(value).every((member) => isShallow(member, allowed - 1));
}

const isString: Check = (field) => typeof field === "string";
const isCount: Check = (field) => Number.isSafeInteger(field) && (field as number) >= 0;
const optional =
  (check: Check): Check =>
  (field) =>
    field === undefined || check(field);
const listOf =
  (check: Check): Check =>
  (field) =>
    Array.isArray(field) && field.every(check);
const record = (members: Record<string, Check>): Check => {
  const checks = Object.entries(members);
  return (field) => isObject(field) && checks.every(([name, check]) => check(field[name]));
};
const byType = (forms: Record<string, Check>): Check => {
  const checks = new Map<Field, Check>(Object.entries(forms));
  return (field) => isObject(field) && (checks.get(field.type)?.(field) ?? false);
};

const maybeString = optional(isString);
const additionalParams = optional((field) => isObject(field) && isShallow(field, MAX_DEPTH));
const readable = record({ text: isString, signature: maybeString });
const opaque = record({ data: isString });
const piece = byType({ text: readable, summary: readable, encrypted: opaque, redacted: opaque });
const reasoning = record({
  id: maybeString,
  content: listOf((field) => piece(field) && isShallow(field, 1)),
  additionalParams,
});
const entry = byType({
  text: record({ length: isCount, additionalParams }),
  reasoning,
  carried: record({ checksum: isString }),
  "tool-call": record({
    id: isString,
    clientId: maybeString,
    provider: optional((field) => record({ callId: isString, itemId: maybeString })(field) && isShallow(field, 1)),
    signature: maybeString,
    additionalParams,
  }),
});
const turn = record({
  parts: listOf(entry),
  unknown: optional(listOf(record({ position: isCount, kind: isString }))),
  nativeFinishReason: maybeString,
});

export const isContents: Check = record({
  wire: (field) => typeof field === "string" && Object.hasOwn(WIRES, field),
  provider: isString,
  model: maybeString,
  alias: maybeString,
  reasoning: optional(reasoning),
  turn: optional(turn),
  signature: maybeString,
});
