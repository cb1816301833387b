import type { JsonObject, JsonValue } from "../util/json.js";
import { mintId } from "../util/mint.js";
import { type OptionalId, ProviderCallId } from "./provider-call-id.js";

export interface ToolCall {
  /** Unique in its completion: `provider.callId`, or minted if that is absent or taken. */
  id: string;
  /** Only what the provider issued. */
  provider?: ProviderCallId;
  function: {
    name: string;
    /** An object, or for a free-text call the text, which is never parsed or repaired. */
    arguments: JsonValue;
    /** The arguments as text, which keeps big integers exact. */
    argumentsJson: string;
  };
  /** Gemini's thought signature, also where it came on Chat. */
  signature?: string;
  /**
   * `custom: true` marks a free-text call. Others are `extra_content` on Chat, `namespace` and `caller` on Responses,
   * and `caller` and `toolset_name` on Anthropic.
   */
  additionalParams?: JsonObject;
}

type CalledFunction = { name: string; arguments: JsonValue; argumentsJson?: string };

function identified(provider: ProviderCallId | undefined, called: CalledFunction): ToolCall {
  const { name, arguments: value, argumentsJson = JSON.stringify(value) } = called;
  const fn = { name, arguments: value, argumentsJson };
  return provider ? { id: provider.callId, provider, function: fn } : { id: mintId(), function: fn };
}

function fromWire(id: OptionalId, called: CalledFunction): ToolCall {
  return identified(ProviderCallId.create(id), called);
}

/** An item id alone cannot pair a result with its call, so without `callId` there is no provider identity. */
function fromDualWire(itemId: OptionalId, callId: OptionalId, called: CalledFunction): ToolCall {
  return identified(callId ? ProviderCallId.withItemId({ callId }, itemId) : undefined, called);
}

/** Both mint an `id` if the wire gave none. Without its `callId`, `fromDualWire` gives a call with no `provider`. */
export const ToolCall = { fromWire, fromDualWire };
