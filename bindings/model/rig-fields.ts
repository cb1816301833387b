// Strict readers for the members of rig's JSON. One that fails rules out the whole form, as in serde.
import { type Field, isObject, type JsonObject } from "../util/json.js";

/** Thrown at the first member that is missing or has the wrong type. */
export const MISMATCH = Symbol();

export function mismatch(): never {
  throw MISMATCH;
}

export const text = (field: Field): string => (typeof field === "string" ? field : mismatch());
export const members = (field: Field): JsonObject => (isObject(field) ? field : mismatch());

export function optional<T>(field: Field, read: (field: Field) => T): T | undefined {
  return field === undefined || field === null ? undefined : read(field);
}

/** rig reads `""` as absent in an optional id or model name. */
export const optionalId = (field: Field): string | undefined => optional(field, text) || undefined;

/** A Rust enum's variant is an object with exactly one member. */
export function variant(field: Field): JsonObject {
  return Object.keys(members(field)).length === 1 ? members(field) : mismatch();
}
