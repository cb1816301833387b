import type { Completion } from "../../model/completion.js";
import type { CompletionTurn, Part, RequestTurn } from "../../model/turn.js";
import type { Lazy, Text } from "../../util/text.js";
import { AssistantTurn } from "./assistant-turn.js";
import type { TurnContext } from "./context.js";
import { asUserText, fitParts, type InputPart } from "./input-parts.js";
import type { TurnWriter } from "./turn-writer.js";

/** Without a label on either side, sharing the wire is enough. */
export function isIssuer({ wire, provider }: Lazy<Completion>, target: { wire: string; provider?: string }): boolean {
  return (
    wire === target.wire && (target.provider === undefined || provider === undefined || provider === target.provider)
  );
}

export function hasCompletion(turn: Lazy<RequestTurn>): turn is Lazy<CompletionTurn> {
  return turn.role === "assistant" && (turn as Lazy<CompletionTurn>).completion !== undefined;
}

/** What a user's or a system turn says. */
export function inputOf(turn: Lazy<RequestTurn>): Text | Lazy<Part>[] {
  return (turn as { content?: Text | Lazy<Part>[] }).content ?? (turn as { text: Text }).text;
}

function spoken(text: Text): Lazy<CompletionTurn> {
  return {
    role: "assistant",
    completion: { version: 1, status: "complete", choice: [{ type: "text", text }], unknown: [], errors: [] },
  };
}

/** One wire's list of messages, as it grows turn by turn. */
export class History<Message> {
  readonly messages: Message[] = [];
  /** Whether anything but instructions has been written. */
  private hasBegun = false;
  /** Whether the last message is the assistant's. */
  endsWithAssistant = false;

  constructor(private readonly writer: TurnWriter<Message>) {}

  add(turn: Lazy<RequestTurn>, context: TurnContext, toIssuer = false, awaitsResults = false): void {
    let wrote: boolean;
    if (turn.role === "assistant") {
      const given = hasCompletion(turn) ? turn : spoken(turn.text);
      wrote = this.addAssistant(new AssistantTurn(given, context, toIssuer, awaitsResults));
    } else {
      const parts = fitParts(inputOf(turn), true, context);
      wrote = parts.length > 0;
      if (wrote && turn.role === "system") this.addSystem(parts, context);
      else if (wrote) this.addUser(parts, context);
    }
    if (!wrote) context.report("dropped", "turn", "The turn has nothing that the target takes");
  }

  addUser(parts: InputPart[], context: TurnContext): void {
    this.append(this.writer.user(parts, context), context);
    this.hasBegun = true;
    this.endsWithAssistant = false;
  }

  addSystem(parts: InputPart[], context: TurnContext): void {
    const { instructionRoles, lateSystem } = context.host;
    const isFirst = this.messages.length === 0;
    const fits = instructionRoles.length > 0 && (lateSystem || isFirst) && !parts.some(({ type }) => type === "media");
    const written = fits ? this.writer.system?.(parts, context, this.messages.at(-1)) : undefined;
    if (written) this.append(written, context);
    else this.addUser(asUserText(parts, context), context);
    this.endsWithAssistant = false;
  }

  get isEmpty(): boolean {
    return !this.hasBegun;
  }

  private addAssistant(turn: AssistantTurn): boolean {
    const { context } = turn;
    const written = this.writer.assistant(turn);
    context.scope.marks.add(turn.takeMark(), context);
    if (!this.writer.marksResults) turn.dropResultMarks();
    if (written.length === 0) return false;
    this.append(written, context);
    this.hasBegun = true;
    this.endsWithAssistant = !turn.isAnswered;
    if (turn.moved.length > 0) this.addUser(turn.moved, context);
    return true;
  }

  private append(written: Message[], context: TurnContext): void {
    for (const message of written) {
      if (this.writer.append) this.writer.append(this.messages, message, context);
      else this.messages.push(message);
    }
  }
}
