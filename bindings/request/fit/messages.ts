// Fits a conversation turn by turn, so that a later turn never changes an earlier one.
import { object, string } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import {
  type CallPart,
  type ItemPart,
  isCall,
  type Message,
  type Part,
  type ResultPart,
} from "../../codec/request/neutral.js";
import { haveSameElements, mapped } from "../../util/lists.js";
import { type AssistantScope, fitAssistant } from "./assistant.js";
import { CallIds } from "./call-ids.js";
import { callAsText } from "./calls.js";
import type { Context } from "./context.js";
import { fitInput } from "./input.js";
import { withDocumentNames, withTextBesideDocuments } from "./media.js";
import { fitResult, missingResult, resultAsText } from "./results.js";
import { detached, Sequence, spoken } from "./sequence.js";
import type { ToolNames } from "./tool-names.js";

type Call = CallPart | ItemPart;

export interface Conversation {
  readonly messages: readonly Message[];
  /** Absent if only messages are written. They may then be the middle of a conversation. */
  readonly names: ToolNames | undefined;
  /** The host holds earlier turns, so a result need not have its call here, nor a call its result. */
  readonly holdsState: boolean;
  /** The caller has yet to run the calls of the last message. */
  readonly awaitsResults: boolean;
  contextOf(message: Message): Context;
}

function withParts(message: Message, parts: readonly Part[]): Message {
  return parts === message.parts ? message : { ...message, parts };
}

/** The index of the last message in which the user spoke, other than beside results. */
function lastPromptIn(messages: readonly Message[]): number {
  return messages.findLastIndex(({ role, parts }) => role === "user" && parts[0]?.container?.message.role !== "tool");
}

class ConversationFitter implements AssistantScope {
  readonly sequence = new Sequence();
  readonly ids = new CallIds();
  readonly names: ToolNames | undefined;
  private readonly documentNames = new CallIds();
  /** By its key, each call as it was fitted, and each result until it has been placed. */
  private readonly calls: (Call | undefined)[] = [];
  private readonly results: (ResultPart | "placed" | undefined)[] = [];
  private readonly lastPrompt: number;
  private mayLackResults = false;

  constructor(private readonly conversation: Conversation) {
    this.names = conversation.names;
    this.lastPrompt = lastPromptIn(conversation.messages);
    for (const { role, parts } of conversation.messages) {
      if (role === "tool")
        for (const part of parts) if (part.type === "result" && part.call) this.results[part.call.key as number] = part;
    }
  }

  readonly isAnswered = (call: Call): boolean => this.mayLackResults || this.results[call.key as number] !== undefined;

  loadsTools({ key }: CallPart): boolean {
    const result = this.results[key];
    return (
      typeof result === "object" &&
      result.parts?.some(({ native }) => native?.members.type === "tool_reference") === true
    );
  }

  add(message: Message, index: number): void {
    if (message.role === "assistant") this.addAssistant(message, index);
    else if (message.role === "tool") this.addStrayResults(message);
    else this.addInput(message, this.conversation.contextOf(message));
  }

  private addInput(message: Message, context: Context): void {
    if (message.isCleared && !(context.keepsSources && context.profile.lateSystem)) {
      context.report("dropped", "turn", "The system message is past its clear_at");
      return;
    }
    const parts = fitInput(message.parts, true, context);
    const named = withTextBesideDocuments(withDocumentNames(parts, this.documentNames, context), context);
    if (parts.length === 0) context.report("dropped", "turn", "The turn has nothing that the target takes");
    else this.sequence.add(withParts(message, named), context);
  }

  private addAssistant(message: Message, index: number): void {
    const { messages, holdsState, awaitsResults } = this.conversation;
    const context = this.conversation.contextOf(message);
    this.mayLackResults = holdsState || (awaitsResults && index === messages.length - 1);
    const parts = fitAssistant(message, index > this.lastPrompt, this, context);
    if (parts.length === 0) {
      context.report("dropped", "turn", "The turn has nothing that the target takes");
      return;
    }
    const { refusedOpening } = context.profile;
    const opensWrongly = refusedOpening === "assistant" || (refusedOpening === "call" && parts.some(isCall));
    if (opensWrongly && !this.sequence.hasBegun && this.names && !holdsState)
      fillUser(this.sequence, "(The conversation begins.)", "first", context);
    for (const part of parts) if ("key" in part && part.key !== undefined) this.calls[part.key] = part;
    this.sequence.add(
      withParts(message, this.takesCalls(context) ? parts : mapped(parts, (part) => callAsText(part, context))),
      context,
    );
    const next = messages[index + 1];
    this.addResults(this.resultsAfter(parts, next?.role === "tool" ? next : undefined, context), next, context);
  }

  private takesCalls({ profile }: Context): boolean {
    return !profile.callsNeedTools || this.names?.areDeclared !== false;
  }

  /** The results that directly follow a turn. A client on the target's wire keeps their order, and if it may, their places. */
  private resultsAfter(parts: readonly Part[], next: Message | undefined, context: Context): ResultPart[] {
    const { profile, keepsSources } = context;
    const due = keepsSources && next ? this.takeResults(next) : [];
    for (const call of parts) {
      if (!("key" in call) || call.key === undefined) continue;
      const result = this.results[call.key];
      if (result === undefined) {
        if (!this.mayLackResults && (call.type === "call" || call.kind === "custom_tool_call"))
          due.push(missingResult(call, context));
      } else if (result !== "placed" && (!keepsSources || (profile.adjacentResults && !this.conversation.holdsState))) {
        if (keepsSources)
          context.report("rewritten", "result", `The result for ${quoted(result.id ?? "a call")} moves up to its call`);
        this.results[call.key] = "placed";
        due.push(result);
      }
    }
    return due;
  }

  private takeResults({ parts }: Message): ResultPart[] {
    const taken: ResultPart[] = [];
    for (const result of parts as ResultPart[]) {
      const key = result.call?.key;
      if (key === undefined || this.results[key] === "placed") continue;
      this.results[key] = "placed";
      taken.push(result);
    }
    return taken;
  }

  /** `given` is the caller's own message, which is kept if it has just these results. */
  private addResults(results: readonly ResultPart[], given: Message | undefined, context: Context): void {
    if (results.length === 0) return;
    const moved: Part[] = [];
    let parts = mapped<Part>(results, (part) => this.fitResult(part as ResultPart, moved, context));
    const home = parts[0]?.container;
    if (
      context.keepsSources &&
      context.profile.resultForm === "one-message" &&
      parts.some(({ container }) => container && container !== home)
    ) {
      context.report("rewritten", "result", "The results of a turn go in one message");
      parts = mapped(parts, (part) => (part.container === home ? part : detached(part)));
    }
    this.sequence.add(
      given && haveSameElements(given.parts, parts) ? given : { role: "tool", parts, turn: undefined },
      context,
    );
    if (moved.length === 0) return;
    this.sequence.add(
      { role: "user", parts: withDocumentNames(moved, this.documentNames, context), turn: undefined },
      context,
    );
  }

  private fitResult(given: ResultPart, moved: Part[], context: Context): Part | Part[] | undefined {
    const call = this.calls[given.call?.key as number];
    if (!call) {
      const id = given.id ?? string(object(given.call?.type === "item" ? given.call.value : undefined).call_id);
      return context.report("dropped", "result", `The result for ${quoted(id)} goes with its call`);
    }
    let result = fitResult(given, call, moved, context);
    const parts = result.parts && withDocumentNames(result.parts, this.documentNames, context);
    if (parts !== result.parts) result = { ...result, parts };
    return this.takesCalls(context) ? result : resultAsText(result, context.fitting.ranges);
  }

  /** Results that did not go with their turn: late ones that may stay, and those that answer no call. */
  private addStrayResults(message: Message): void {
    const first = message.parts[0] as ResultPart;
    if (first.call) {
      const results = this.takeResults(message);
      if (results.length > 0) this.addResults(results, message, this.conversation.contextOf(message));
      return;
    }
    const context = this.conversation.contextOf(message);
    if (this.conversation.holdsState) {
      this.sequence.add(message, context);
      return;
    }
    context.report(
      "rewritten",
      "result",
      `The result ${first.id ? `for ${quoted(first.id)} ` : ""}answers no call, so it goes as the user's text`,
    );
    // On a wire whose results are parts of a user's message, the text stays in that message.
    const container = context.profile.resultForm === "own" ? undefined : first.container;
    const parts = resultAsText(first, context.fitting.ranges).map((part) => ({ ...part, container }));
    this.addInput({ role: "user", parts, turn: message.turn }, context);
  }
}

export function fillUser(sequence: Sequence, text: string, place: string, context: Context): void {
  context.at(undefined).report("filled", "turn", `The ${place} message must be the user's, so one says "${text}"`);
  sequence.add(spoken("user", text), context);
}

export function fitMessages(conversation: Conversation): Sequence {
  const fitter = new ConversationFitter(conversation);
  const { messages } = conversation;
  for (let index = 0; index < messages.length; index++) fitter.add(messages[index] as Message, index);
  return fitter.sequence;
}
