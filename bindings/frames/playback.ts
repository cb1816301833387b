import type { Completion } from "../model/completion.js";
import type { Conversation } from "./conversation.js";
import { bindsEarlierTurns, cutText } from "./cut.js";
import { Interleaver } from "./interleaver.js";

/** What one generation has said. Its counts are UTF-16 units of its transcript. */
export class Utterance {
  readonly interleaver = new Interleaver();
  /** The generation's turn in the history, once it has ended with something to keep. */
  recorded: Completion | undefined;
  /** Put on the lane. */
  sentChars = 0;
  /** Taken from the lane. */
  readChars = 0;

  /** The completion, with only the text that lies within the first `chars` of the transcript. */
  cut(completion: Completion, chars: number): Completion | undefined {
    return cutText(completion, this.interleaver.messageChars(chars));
  }
}

/**
 * How much the user heard. Give one count or neither: with neither, it is all that was read from `frames`. Both count
 * the transcript, with the spaces that it adds between texts.
 */
export interface Heard {
  /** UTF-16 units heard of the generation whose `generation-started` was read last. Earlier generations stay whole. */
  heardChars?: number;
  /** UTF-16 units not heard, counted back from the last text read, across generations. */
  unheardChars?: number;
}

export function checkHeard({ heardChars, unheardChars }: Heard): void {
  for (const [name, count] of Object.entries({ heardChars, unheardChars })) {
    if (count !== undefined && !(count >= 0)) throw new RangeError(`${name} must be at least 0, got ${count}`);
  }
  if (heardChars !== undefined && unheardChars !== undefined) {
    throw new TypeError("Give either heardChars or unheardChars, not both");
  }
}

/** The speech that may still be playing, which is all of it since the last interrupt. */
export class Playback {
  private utterances: Utterance[] = [];
  /** The one whose `generation-started` was read last. */
  private current: Utterance | undefined;

  add(utterance: Utterance): void {
    this.utterances.push(utterance);
  }

  noteStartRead(utterance: Utterance): void {
    this.current = utterance;
  }

  /** Cuts the history to what was heard, for good: a later interrupt finds none of these utterances. */
  cutToHeard(conversation: Conversation, { heardChars, unheardChars = 0 }: Heard): void {
    const utterances = this.utterances.splice(0);
    const current = this.current ?? utterances[0];
    let unheard = Math.ceil(unheardChars);
    for (const utterance of utterances.reverse()) {
      const { recorded, readChars, sentChars } = utterance;
      const heard = utterance === current && heardChars !== undefined ? Math.floor(heardChars) : readChars - unheard;
      unheard = Math.max(unheard - readChars, 0);
      if (!recorded) continue;
      const kept = heard < sentChars ? utterance.cut(recorded, Math.max(heard, 0)) : recorded;
      if (kept !== recorded) conversation.cutReply(recorded, kept);
      if (kept && bindsEarlierTurns(kept)) return;
    }
  }
}
