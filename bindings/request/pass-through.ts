import type { Draft } from "../codec/request/draft.js";
import type { PassThrough } from "../codec/request/request-writer.js";
import type { ClientWire } from "../model/request.js";
import type { JsonObject } from "../util/json.js";
import { anthropicDemands } from "../wires/anthropic/pass-request.js";
import { geminiDemands } from "../wires/gemini/pass-request.js";
import { chatDemands } from "../wires/openai-chat/pass-request.js";
import { responsesDemands } from "../wires/openai-responses/pass-request.js";

const DEMANDS: Record<ClientWire, PassThrough> = {
  "openai-chat": chatDemands,
  "openai-responses": responsesDemands,
  anthropic: anthropicDemands,
  gemini: geminiDemands,
};

/** Whether the host takes the request's tools in the form in which the client declared them. */
export function takesTools({ request, host }: Draft): boolean {
  // Only Responses clients rely on such tools. On Chat, a host that the table does not know may well have them.
  if (request.native?.wire !== "openai-responses") return true;
  return (request.tools ?? []).every(
    (tool) =>
      tool.type === "hosted" ||
      ((tool.type === "function" || host.customTools) && (!tool.namespace || host.namespaces)),
  );
}

/** The body with the target's model and what its host demands. It is `body` itself if nothing has to change. */
export function passBody(body: JsonObject, wire: ClientWire, draft: Draft): JsonObject {
  const members = DEMANDS[wire](body, draft);
  if (draft.model !== draft.request.model && (wire !== "gemini" || body.model != null)) {
    members.model = wire === "gemini" ? undefined : draft.model;
  }
  draft.context.scope.marks.placeAll(draft.context);
  return Object.keys(members).length > 0 ? ({ ...body, ...members } as JsonObject) : body;
}
