import type { Reasoning, StreamFinal, StreamItem } from "../index.js";
import { readableText } from "../model/content.js";
import { escapeControls } from "./escape.js";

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

/** Turns items into text for a person to read as they arrive. */
export class Transcript {
  /** The part whose words were shown last, while more may follow them. */
  private flowing: string | undefined;
  private atLineStart = true;
  private readonly shownReasoning = new Set<string>();

  constructor(private readonly color: boolean) {}

  show(item: StreamItem): string {
    switch (item.type) {
      case "text": {
        const label = item.additionalParams?.refusal ? "refusal" : "text";
        return this.flow(label, label, item.text);
      }
      case "reasoning-delta":
        this.shownReasoning.add(item.id);
        return this.flow(item.id, "reasoning", item.reasoning, DIM);
      case "reasoning":
        return this.showWhole(item.id, item.reasoning);
      case "tool-call": {
        const { id, function: called } = item.toolCall;
        return this.line("call", `${called.name} ${called.argumentsJson} (${id})`, CYAN);
      }
      case "final":
        return this.line("finish", describeFinal(item.final));
      case "error":
        return this.endLine();
      default:
        return "";
    }
  }

  private showWhole(id: string, reasoning: Reasoning): string {
    if (this.shownReasoning.has(id) || reasoning.content.length === 0) return "";
    this.shownReasoning.add(id);
    return this.line("reasoning", readableText(reasoning) || "(not readable)", DIM);
  }

  private line(label: string, words: string, style?: number): string {
    return this.endLine() + this.flow(label, label, words, style) + this.endLine();
  }

  private flow(part: string, label: string, words: string, style?: number): string {
    const heading = part === this.flowing ? "" : `${this.endLine()}${this.paint(`${label}:`, BOLD)} `;
    this.flowing = part;
    this.atLineStart = words.endsWith("\n");
    return heading + this.paint(escapeControls(words.replaceAll("\r", "")), style);
  }

  private endLine(): string {
    const ending = this.atLineStart ? "" : "\n";
    this.flowing = undefined;
    this.atLineStart = true;
    return ending;
  }

  private paint(text: string, style: number | undefined): string {
    return this.color && style ? `\x1b[${style}m${text}\x1b[0m` : text;
  }
}
