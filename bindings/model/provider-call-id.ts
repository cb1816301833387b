import { isObject, type JsonObject } from "../util/json.js";

/** What a provider issued to identify a call. Neither member is ever `""`. */
export interface ProviderCallId {
  callId: string;
  /** The id of the output item that carried the call, on wires that issue both (`fc_…` beside `call_…`). */
  itemId?: string;
}

export type OptionalId = string | null | undefined;

export class EmptyToolCallIdError extends Error {
  override readonly name = "EmptyToolCallIdError";

  constructor() {
    super("A provider call id cannot be empty");
  }
}

function create(callId: OptionalId): ProviderCallId | undefined {
  return callId ? { callId } : undefined;
}

function withItemId({ callId }: ProviderCallId, itemId: OptionalId): ProviderCallId {
  return itemId ? { callId, itemId } : { callId };
}

/** With both ids, `toolId` is the item id. Either one alone is the call id. */
function fromOptionalWire(callId: OptionalId, toolId: OptionalId): ProviderCallId | undefined {
  return callId ? withItemId({ callId }, toolId) : create(toolId);
}

function serialize({ callId, itemId }: ProviderCallId): JsonObject {
  if (callId === "") throw new EmptyToolCallIdError();
  return itemId ? { call_id: callId, item_id: itemId } : { call_id: callId };
}

function deserialize(value: unknown): ProviderCallId {
  const { call_id: callId, item_id: itemId = null } = isObject(value) ? value : ({} as JsonObject);
  if (typeof callId !== "string" || (itemId !== null && typeof itemId !== "string")) {
    throw new TypeError("Expected a provider call id: { call_id: string, item_id?: string }");
  }
  if (callId === "") throw new EmptyToolCallIdError();
  return withItemId({ callId }, itemId);
}

/**
 * - `create` gives `undefined` for an empty id, and `withItemId` drops an empty item id.
 * - `fromOptionalWire` takes `toolId` as the item id if it has both ids. Either one alone is the call id.
 * - `serialize` and `deserialize` use the JSON of the Rust library rig, and throw `EmptyToolCallIdError` for an empty
 *   call id.
 */
export const ProviderCallId = { create, withItemId, fromOptionalWire, serialize, deserialize };
