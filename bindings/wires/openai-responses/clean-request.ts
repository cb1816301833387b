import { isMadeUpId } from "../../codec/answer/made-up-id.js";
import {
  holdsEnvelope,
  type RequestCleaner,
  reportEnvelope,
  rewriteList,
  without,
} from "../../codec/answer/request-cleaner.js";
import { isGiven, string } from "../../codec/fields.js";
import { plain } from "../../util/text.js";

export const cleanResponsesRequest: RequestCleaner = (body, report) =>
  rewriteList(body, "input", (item, index) => {
    const place = `input[${index}]`;
    const hasMadeUpId = isMadeUpId(plain(string(item.id)));
    if (item.type === "reasoning") {
      // opencode sends no item ids, which leaves nothing of unsigned reasoning but its summary.
      const isBare = !item.id && !item.encrypted_content && !isGiven(item.content);
      if (holdsEnvelope(item.encrypted_content)) reportEnvelope(report, place);
      else if (hasMadeUpId || isBare) report("dropped", "reasoning", `The reasoning in ${place} has no signature`);
      else return item;
      return undefined;
    }
    if (!hasMadeUpId || item.type === "item_reference") return item;
    report("dropped", "id", `The id of ${place} was made up by a gateway`);
    // The SDK's stream helper adds `parsed` and `parsed_arguments`, which OpenAI refuses.
    return rewriteList(without(item, "id", "parsed_arguments"), "content", (part) => without(part, "parsed"));
  });
