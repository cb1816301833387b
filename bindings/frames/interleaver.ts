import type { StreamItem } from "../model/items.js";
import type { ToolCall } from "../model/tool-call.js";
import { nameOfUnknown } from "../model/unknown-name.js";
import { DataFrame, ModelFrame } from "./frame.js";

interface CallSlot {
  type: "call";
  state: "open" | "delivered" | "closed";
  toolCall?: ToolCall;
}

/** `parted` is set if another part of the message came between this text and the one before. */
type TextSlot = { type: "text"; text: string; parted: boolean };

/**
 * Turns the items of one generation into transcripts and calls, in the order in which the model wrote them.
 * Chat delivers its calls only at the finish reason, so text that arrives while a call is open waits for that call.
 */
export class Interleaver {
  /** The agent's transcript so far. */
  text = "";
  /** Where the transcript has a space that the message lacks. */
  private readonly addedSpaces: number[] = [];
  private endsInSpace = true;
  private parted = false;
  /** Slots from `head` on have no frame yet. */
  private slots: (CallSlot | TextSlot)[] = [];
  private head = 0;
  private waitingTexts = 0;
  private readonly calls = new Map<string, CallSlot>();
  private readonly reasoningIds = new Set<string>();

  /** The frames that this item releases. */
  push(item: StreamItem): DataFrame[] {
    switch (item.type) {
      case "text":
        this.parted ||= item.starts === true;
        if (item.text === "") break;
        this.slots.push({ type: "text", text: item.text, parted: this.parted });
        this.waitingTexts++;
        this.parted = false;
        break;
      case "tool-call-delta":
        this.slotOf(item.internalCallId);
        break;
      case "tool-call": {
        const slot = this.slotOf(item.internalCallId);
        // With no text to keep in order, a call does not wait for an earlier one that is still open.
        const goesNow = this.waitingTexts === 0;
        slot.state = goesNow ? "closed" : "delivered";
        slot.toolCall = item.toolCall;
        if (goesNow) return [callFrame(item.toolCall), ...this.release(false)];
        break;
      }
      case "reasoning":
      case "reasoning-delta":
        // A known id only closes or signs an earlier part, which can happen in the middle of a word.
        this.parted ||= !this.reasoningIds.has(item.id);
        this.reasoningIds.add(item.id);
        break;
      case "unknown":
        this.parted ||= nameOfUnknown(item.payload.value) !== undefined;
        break;
      case "error":
        if ("internalCallId" in item.error) this.slotOf(item.error.internalCallId).state = "closed";
        return this.release(item.error.fatal);
      case "final":
        return this.release(true);
      default:
        item satisfies never;
    }
    return this.release(false);
  }

  /** The frames that no open call holds back. At the stream's end, that is all of them. */
  release(atEnd: boolean): DataFrame[] {
    const frames: DataFrame[] = [];
    for (let slot = this.slots[this.head]; slot; slot = this.slots[++this.head]) {
      if (slot.type === "text") frames.push(this.speak(slot));
      else if (slot.state === "open" && !atEnd) return frames;
      else if (slot.state === "delivered" && slot.toolCall) frames.push(callFrame(slot.toolCall));
    }
    this.slots = [];
    this.head = 0;
    return frames;
  }

  /** How much of the message's text lies within the first `chars` units of the transcript. */
  messageChars(chars: number): number {
    return chars - this.addedSpaces.filter((position) => position < chars).length;
  }

  private slotOf(internalCallId: string): CallSlot {
    let slot = this.calls.get(internalCallId);
    if (!slot) {
      slot = { type: "call", state: "open" };
      this.calls.set(internalCallId, slot);
      this.slots.push(slot);
      this.parted = true;
    }
    return slot;
  }

  /** Without the space, "Let me check." and "It is" around a call would be spoken as "check.It". */
  private speak({ text, parted }: TextSlot): DataFrame {
    if (parted && !this.endsInSpace && !/^\s/.test(text)) {
      this.addedSpaces.push(this.text.length);
      this.text += " ";
    }
    this.text += text;
    this.endsInSpace = /\s/.test(text.slice(-1));
    this.waitingTexts--;
    return agentFrame(this.text, false);
  }
}

export function callFrame(toolCall: ToolCall): DataFrame {
  return DataFrame.fromModel(ModelFrame.fromToolCall(toolCall));
}

export function agentFrame(text: string, final: boolean): DataFrame {
  return { type: "transcript", transcript: { role: "agent", text, final, stable: text.length } };
}
