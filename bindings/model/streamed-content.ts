import type { StreamFinal } from "./final.js";
import type { StreamedAssistantContent as Content } from "./items.js";
import { deserialize, serialize } from "./rig.js";

export type StreamedAssistantContent = Content;

export const StreamedAssistantContent = {
  text: (text: string): Content => ({ type: "text", text }),
  finalResponse: (final: StreamFinal): Content => ({ type: "final", final }),
  serialize,
  deserialize,
};
