import { citationsOf } from "../decoder/citations.js";
import type { Completion } from "../model/completion.js";
import { type Reasoning, readableText } from "../model/content.js";
import type { StreamFinal } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import { nameOfUnknown } from "../model/unknown-name.js";
import { isObject, type JsonValue } from "../util/json.js";
import { escapeControls } from "./terminal.js";

// Select Graphic Rendition codes.
const BOLD = 1;
const DIM = 2;
const CYAN = 36;

function describeFinal({ finishReason, nativeFinishReason, model, usage }: StreamFinal): string {
  const among = (count: number, what: string): string => (count > 0 ? ` (${count} ${what})` : "");
  const reason = finishReason === "other" && nativeFinishReason ? `other (${nativeFinishReason})` : finishReason;
  const input = `${usage.inputTokens} in${among(usage.cachedInputTokens, "cached")}`;
  const output = `${usage.outputTokens} out${among(usage.reasoningTokens, "reasoning")}`;
  return `${reason ?? "no reason given"}${model ? `, ${model}` : ""}, tokens: ${input}, ${output}`;
}

/** Members that tell a reader nothing, and would crowd out those that do. */
const BOOKKEEPING = /^(type|status|id|.*_id|.*Id|.*[sS]ignature|encrypted_content)$/;
const EXCERPT_LENGTH = 160;

function excerptOf(value: JsonValue | undefined): string {
  const json = JSON.stringify(value, (key, member) => (BOOKKEEPING.test(key) ? undefined : member));
  return json.length > EXCERPT_LENGTH ? `${json.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : json;
}

/** The item's name and the start of its JSON. Nothing for a progress event. */
function describeUnknown(value: JsonValue): string | undefined {
  const name = nameOfUnknown(value);
  if (name === undefined) return undefined;
  const content = isObject(value) && isObject(value[name]) && !value.type ? value[name] : value;
  return `${name} ${excerptOf(content)}`;
}

/** Turns items into text for a person to read as they arrive. */
export class Transcript {
  /** The part that was shown last. More of its text continues the line, with no new label. */
  private openPart: string | undefined;
  private atLineStart = true;
  private readonly shownReasoning = new Set<string>();

  constructor(private readonly color: boolean) {}

  heading(name: string, label: string | undefined): string {
    return `${this.paint(escapeControls(label ? `${name}: ${label}` : name), BOLD)}\n`;
  }

  /** One line for each source. Items do not carry citations, so they come from the finished message. */
  citations({ choice }: Completion): string {
    const citations = choice.flatMap((part) => (part.type === "text" ? citationsOf(part) : []));
    const sources = citations.map(
      ({ title, url, quote, raw }) => [title, url].filter(Boolean).join(" ") || excerptOf(quote ?? raw),
    );
    return [...new Set(sources)].map((source) => this.line("citation", source)).join("");
  }

  show(item: StreamItem): string {
    switch (item.type) {
      case "text": {
        const label = item.additionalParams?.refusal ? "refusal" : "text";
        return (item.starts ? this.endLine() : "") + this.append(label, label, item.text);
      }
      case "reasoning-delta":
        this.shownReasoning.add(item.id);
        return this.append(item.id, "reasoning", item.reasoning, DIM);
      case "reasoning":
        return this.showWhole(item.id, item.reasoning);
      case "tool-call": {
        const { id, function: called } = item.toolCall;
        return this.line("call", `${called.name} ${called.argumentsJson} (${id})`, CYAN);
      }
      case "final":
        return this.line("finish", describeFinal(item.final));
      case "unknown": {
        const description = describeUnknown(item.payload.value);
        return description ? this.line("unknown", description, DIM) : "";
      }
      case "error":
        return this.endLine();
      case "tool-call-delta":
        return "";
    }
  }

  private showWhole(id: string, reasoning: Reasoning): string {
    if (this.shownReasoning.has(id) || reasoning.content.length === 0) return "";
    this.shownReasoning.add(id);
    return this.line("reasoning", readableText(reasoning) || "(not readable)", DIM);
  }

  private line(label: string, text: string, style?: number): string {
    return this.endLine() + this.append(label, label, text, style) + this.endLine();
  }

  private append(part: string, label: string, text: string, style?: number): string {
    const heading = part === this.openPart ? "" : `${this.endLine()}${this.paint(`${label}:`, BOLD)} `;
    this.openPart = part;
    this.atLineStart = text.endsWith("\n");
    return heading + this.paint(escapeControls(text.replaceAll("\r", "")), style);
  }

  private endLine(): string {
    const ending = this.atLineStart ? "" : "\n";
    this.openPart = undefined;
    this.atLineStart = true;
    return ending;
  }

  private paint(text: string, style: number | undefined): string {
    return this.color && style ? `\x1b[${style}m${text}\x1b[0m` : text;
  }
}
