import type { Completion } from "../model/completion.js";
import type { Turn } from "../model/turn.js";
import { compact } from "../util/json.js";
import type { ModelInput, ModelMessage } from "./frame.js";

export type Input = ModelInput | { type: "speech"; text: string };
type AssistantTurn = Extract<Turn, { role: "assistant" }>;

/** Follows an answer that an interrupt cut by mistake. Providers refuse, or continue mid-word, a history that ends with their text. */
const CONTINUE: ModelMessage = {
  type: "event",
  source: "stage",
  kind: "resume",
  content:
    "A noise cut your answer off, and the user said nothing. Continue from where it stops, without repeating it.",
};

/** No wire has a role for events, so they are user turns under a label. */
function eventTurn(message: ModelMessage): Turn {
  const label =
    message.type === "event"
      ? `${message.source}/${message.kind}`
      : `${message.name}/${message.isError ? "tool-error" : "tool-result"} ${message.toolCallId}`;
  return { role: "user", text: `[${label}] ${message.content}` };
}

/** A stage's history, and whether the model should speak next. Turns are replaced, never changed: callers hold them. */
export class Conversation {
  private readonly turns: Turn[];
  /** Unanswered calls of the last assistant turn. Once the model is asked again, that turn takes no more results. */
  private readonly outstanding = new Set<string>();
  /** What has happened since the model was last asked. `cut` means that the user did not hear all of an answer. */
  private readonly seen = new Set<Input["type"] | "interrupt" | "cut" | "resume">();
  /** The user turns that stand for events, and are not speech. */
  private readonly eventTurns = new WeakSet<Turn>();
  /** The replies that an interrupt left unfinished. */
  private readonly unfinished = new WeakSet<Completion>();

  constructor(history: Turn[]) {
    this.turns = [...history];
    const last = history.at(-1);
    if (last?.role === "assistant") this.expectResults(last);
  }

  get history(): Turn[] {
    return [...this.turns];
  }

  get wantsReply(): boolean {
    const { seen } = this;
    // Someone who has barged in does not wait for a slow tool.
    if (seen.has("speech") && seen.has("interrupt")) return true;
    return this.outstanding.size === 0 && (seen.has("speech") || seen.has("respond") || seen.has("resume"));
  }

  add(input: Input): void {
    this.seen.add(input.type);
    if (input.type === "speech") this.turns.push({ role: "user", text: input.text });
    else this.addMessage(input.message);
  }

  noteInterrupt(): void {
    this.seen.add("interrupt");
  }

  /** An interrupt cut an answer short. `reply` is what the history keeps of it. */
  noteCut(reply: Completion | undefined): void {
    this.seen.add("cut");
    if (reply) this.unfinished.add(reply);
  }

  /** Nobody barged in after all, so results are waited for again, and a cut answer must still be finished. */
  noteFalseAlarm(): void {
    this.seen.delete("interrupt");
    if (this.seen.has("cut")) this.seen.add("resume");
  }

  beginReply(): void {
    if (this.seen.has("resume") && this.needsPromptToContinue()) this.turns.push(eventTurn(CONTINUE));
    this.seen.clear();
    this.outstanding.clear();
  }

  addReply(completion: Completion): void {
    const turn: AssistantTurn = { role: "assistant", completion };
    this.turns.push(turn);
    this.expectResults(turn);
  }

  /** With no `replacement` the turn is removed, so it must have no calls. */
  cutReply(completion: Completion, replacement: Completion | undefined): void {
    this.noteCut(replacement);
    const index = this.turns.findLastIndex((turn) => turn.role === "assistant" && turn.completion === completion);
    if (replacement) this.turns[index] = { ...(this.turns[index] as AssistantTurn), completion: replacement };
    else this.turns.splice(index, 1);
  }

  /** Speech or a tool's result asks for a reply by itself. An event after cut text does not ask for the rest of it. */
  private needsPromptToContinue(): boolean {
    const last = this.turns.findLast((turn) => !this.eventTurns.has(turn));
    if (last?.role !== "assistant" || last.results) return false;
    return last === this.turns.at(-1) || this.unfinished.has(last.completion);
  }

  private addMessage(message: ModelMessage): void {
    if (message.type === "event" || !this.outstanding.delete(message.toolCallId)) {
      const turn = eventTurn(message);
      this.eventTurns.add(turn);
      this.turns.push(turn);
      return;
    }
    const { toolCallId, content, isError } = message;
    const index = this.turns.findLastIndex((turn) => turn.role === "assistant");
    const turn = this.turns[index] as AssistantTurn;
    this.turns[index] = { ...turn, results: [...(turn.results ?? []), compact({ toolCallId, content, isError })] };
  }

  private expectResults({ completion, results = [] }: AssistantTurn): void {
    for (const part of completion.choice) if (part.type === "tool-call") this.outstanding.add(part.id);
    for (const result of results) this.outstanding.delete(result.toolCallId);
  }
}
