import type { StreamFinal } from "./final.js";
import type { StreamedAssistantContent as Content } from "./items.js";
import { deserialize, serialize } from "./rig.js";

export type StreamedAssistantContent = Content;

/** `text` and `finalResponse` make items. `serialize` and `deserialize` use the JSON of the Rust library rig 0.42. */
export const StreamedAssistantContent = {
  text: (text: string): Content => ({ type: "text", text }),
  finalResponse: (final: StreamFinal): Content => ({ type: "final", final }),
  serialize,
  deserialize,
};
