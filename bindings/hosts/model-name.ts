import { FAMILIES } from "./families.js";
import type { Family } from "./profile.js";

export interface ModelName {
  family: Family | undefined;
  /** In lower case, from the family's own word on, and with a dash for each dot: `us.anthropic.Claude-3.7` is `claude-3-7`. */
  name: string;
  /** 4.5 for Claude Sonnet 4.5, and `NaN`, which fails every comparison, for a name that does not say. */
  version: number;
}

/** A name such as `qwen3-claude-distill` belongs to the family that it names first. */
export function readModelName(spelled: string): ModelName {
  const segment = spelled.slice(spelled.lastIndexOf("/") + 1).toLowerCase();
  let family: Family | undefined;
  let start = 0;
  for (const each of FAMILIES) {
    const at = segment.search(each.start);
    if (at >= 0 && (!family || at < start)) [family, start] = [each, at];
  }
  // A fine-tuned model is `ft:gpt-4.1:owner:suffix:id`, and its owner chose the suffix.
  const name = segment
    .slice(start)
    .replace(segment.startsWith("ft:") ? /:.*/s : /$/, "")
    .replaceAll(".", "-");
  const [, major, minor = 0] = family?.version?.exec(name) ?? [];
  return { family, name, version: Number(`${major}.${minor}`) };
}

/** What two names must share for reasoning that is bound to its `model`, or to its `family`, to pass between them. */
export function bindingOf(spelled: string, binding: "model" | "family"): string {
  const { family, name } = readModelName(spelled);
  // A request may name a model by an alias, while its response names the dated version.
  if (binding === "model") return name.replace(/(-0)?([-@]\d{8}|-latest)?(-v\d(:\d)?)?$/, "");
  // On Bedrock, `us.meta.llama4` and the ARN of its inference profile are both `meta.llama`.
  return (
    family?.name ??
    /(?<![a-z])[a-z]+\.[a-z]+(?=[^a-z.]|$)/.exec(spelled.slice(spelled.lastIndexOf("/") + 1))?.[0] ??
    name
  );
}
