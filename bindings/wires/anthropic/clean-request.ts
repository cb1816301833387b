import {
  holdsEnvelope,
  type RequestCleaner,
  reportEnvelope,
  rewriteList,
  without,
} from "../../codec/answer/request-cleaner.js";
import { list, object, string } from "../../codec/fields.js";
import type { HostProfile } from "../../model/host-profile.js";
import type { Report } from "../../model/request.js";
import type { JsonObject } from "../../util/json.js";
import { plain } from "../../util/text.js";

const UNFIT_IN_ID = /[^\w-]/g;

/** Only Claude refuses unsigned thinking and ids such as `functions.read:0`. Other hosts on this wire issue both. */
function cleanBlock(block: JsonObject, place: string, report: Report, host: HostProfile): JsonObject | undefined {
  if (block.type === "thinking" && holdsEnvelope(block.signature)) {
    reportEnvelope(report, place);
    return undefined;
  }
  if (!host.requiresSignedReasoning) return block;
  if (block.type === "thinking" && !block.signature) {
    report("dropped", "reasoning", `The thinking in ${place} has no signature`);
    return undefined;
  }
  if (block.type !== "tool_use" && block.type !== "tool_result") return block;
  const member = block.type === "tool_use" ? "id" : "tool_use_id";
  const id = plain(string(block[member]));
  const fitting = id.replace(UNFIT_IN_ID, "_");
  if (fitting === id) return block;
  report("rewritten", "id", `The id ${id} in ${place} became ${fitting}`);
  return { ...block, [member]: fitting };
}

export const cleanAnthropicRequest: RequestCleaner = (body, report, host) => {
  let lastTurnLostThinking = false;
  const cleaned = rewriteList(body, "messages", (message, index) => {
    const rewritten = rewriteList(message, "content", (block) => cleanBlock(block, `messages[${index}]`, report, host));
    const blocks = list(rewritten.content).map(object);
    if (message.role === "assistant") {
      lastTurnLostThinking =
        blocks.length < list(message.content).length && blocks.some(({ type }) => type === "tool_use");
    }
    return rewritten !== message && blocks.length === 0 ? undefined : rewritten;
  });
  if (!lastTurnLostThinking || object(body.thinking).type !== "enabled") return cleaned;
  report("dropped", "setting", "thinking needs the pending calls to follow signed thinking, which they now lack");
  return without(cleaned, "thinking");
};
