import type { HostProfile } from "../../model/host-profile.js";
import type { ModelRequest, RequestChange, Target } from "../../model/request.js";
import { RequestError } from "../../model/request-error.js";
import type { CacheMark, Part, RequestTurn } from "../../model/turn.js";
import type { JsonObject } from "../../util/json.js";
import { type Lazy, plain, startsWith, type Text } from "../../util/text.js";
import { CacheMarks } from "./cache-marks.js";
import { CallIds } from "./call-ids.js";
import { type Scope, TurnContext } from "./context.js";
import { History, hasCompletion, inputOf, isIssuer } from "./history.js";
import { fitParts, type InputPart, type InputText } from "./input-parts.js";
import { dropNative } from "./native.js";
import { fitOutput, JSON_INSTRUCTION, type JsonFormat } from "./output.js";
import { ToolNames } from "./tool-names.js";
import { type ChoiceSupport, Tools } from "./tools.js";
import type { TurnWriter } from "./turn-writer.js";

/** Claude Code's first system block changes with every request, and would defeat any other host's cache. */
const BILLING_LINE = "x-anthropic-billing-header:";
const ALL_CHOICES: ChoiceSupport = { none: true, name: true };

function mentionsJson(content: Text | Lazy<Part>[]): boolean {
  if (!Array.isArray(content)) return /json/i.test(plain(content));
  return content.some((part) => part.type === "text" && mentionsJson(part.text));
}

/** One request on its way to one target. A wire's writer asks it for tools, instructions and history, in that order. */
export class Draft {
  readonly changes: RequestChange[] = [];
  /** For changes that concern no turn. */
  readonly context: TurnContext;
  readonly names: ToolNames;
  readonly model: string | undefined;
  readonly stream: boolean;
  /** Whether the request was read from the target's own wire. */
  readonly isAtHome: boolean;
  /** The request's native members, if they are the target's. */
  readonly members: JsonObject | undefined;
  private readonly scope: Scope;
  /** The index of the first turn that is not a leading system turn, and what those held besides text. */
  private firstTurn = 0;
  private readonly leftOver: [parts: InputPart[], context: TurnContext][] = [];
  private readonly asked: InputText[] = [];

  constructor(
    readonly request: Lazy<ModelRequest>,
    readonly target: Target,
    readonly host: HostProfile,
    isFresh: boolean,
  ) {
    const { wire } = target;
    this.model = target.model ?? request.model;
    this.stream = request.stream === true || host.streamsOnly;
    this.isAtHome = request.native?.wire === wire;
    this.members = this.isAtHome ? request.native?.members : undefined;
    this.names = new ToolNames(host, wire.startsWith("gemini"));
    const { changes, names } = this;
    this.scope = {
      wire,
      changes,
      names,
      isFresh,
      ids: new CallIds(),
      marks: new CacheMarks(),
      error: (message) => new RequestError(message),
    };
    this.context = new TurnContext(undefined, this.scope, host, this.model);
    if (request.native && !this.isAtHome) dropNative(request.native, this.context);
    if (this.stream && !request.stream)
      this.context.report("rewritten", "setting", "stream is on: the host only streams");
  }

  requiredModel(): string {
    if (this.model) return this.model;
    throw new RequestError("model: expected a name, in the request or in its target");
  }

  tools(words = ALL_CHOICES): Tools {
    const tools = new Tools(this.request, this.names, words, this.context);
    if (!this.host.cachesTools) {
      for (const tool of tools.declared) this.scope.marks.add(tool.cache, this.context);
    }
    if (this.request.parallelCalls === false && !this.host.serialCalls && !tools.isEmpty) {
      this.context.report("dropped", "setting", "parallelCalls is not sent: the target has no such setting");
    }
    return tools;
  }

  /** Call it before `instructions`, to which it may add. */
  format(tools: Tools, hasFunctions = tools.declared.length > 0 && tools.choice !== "none"): JsonFormat | undefined {
    const { format, instruction } = fitOutput(
      this.request.output as ModelRequest["output"],
      hasFunctions,
      this.context,
    );
    if (instruction) this.asked.push({ type: "text", text: instruction });
    return format;
  }

  /**
   * OpenAI's JSON mode needs the word "json" in a message. Only the turns before the first answer count, so that a
   * later turn cannot change the start of the request. Reports that the word is added.
   */
  lacksJsonMention(instructionsCount: boolean): boolean {
    if (instructionsCount && this.asked.length > 0) return false;
    for (const turn of this.request.turns) {
      if (turn.role === "assistant") break;
      if ((turn.role === "user" || instructionsCount) && mentionsJson(inputOf(turn))) return false;
    }
    this.context.report("filled", "text", 'JSON output needs the word "json" in a message, so an instruction says it');
    return true;
  }

  mentionJson(): void {
    if (this.lacksJsonMention(true)) this.asked.push({ type: "text", text: JSON_INSTRUCTION });
  }

  /** The text of the system turns that open the conversation. */
  instructions(): InputText[] {
    const texts: InputText[] = [];
    const { turns } = this.request;
    for (let turn = turns[0]; turn?.role === "system"; turn = turns[++this.firstTurn]) {
      const context = this.contextAt(this.firstTurn);
      const others: InputPart[] = [];
      for (const part of fitParts(turn.content, true, context)) {
        if (part.type !== "text") others.push(part);
        else if (this.isAtHome || !startsWith(part.text, BILLING_LINE)) texts.push(part);
        else
          context.report("dropped", "text", "The billing line changes with each request, and would defeat the cache");
      }
      if (others.length > 0) this.leftOver.push([others, context]);
    }
    return texts.concat(this.asked);
  }

  /** Adds the turns after the instructions. `opensWithUser` is for wires on which the assistant may not speak first. */
  history<Message>(
    writer: TurnWriter<Message>,
    opensWithUser = false,
    history = new History(writer),
  ): History<Message> {
    for (const [parts, context] of this.leftOver) history.addSystem(parts, context);
    const { turns } = this.request;
    for (let index = this.firstTurn; index < turns.length; index++) {
      const turn = turns[index] as Lazy<RequestTurn>;
      if (opensWithUser && turn.role === "assistant" && history.isEmpty)
        this.fillUser(history, "(The conversation begins.)", "first");
      history.add(turn, this.contextAt(index), hasCompletion(turn) && isIssuer(turn.completion, this.target));
    }
    return history;
  }

  /** For wires whose instructions are the first message. */
  historyWithInstructions<Message>(writer: TurnWriter<Message>): History<Message> {
    const history = new History(writer);
    const instructions = this.instructions();
    if (instructions.length > 0) history.addSystem(instructions, this.context);
    return this.history(writer, false, history);
  }

  /** Claude does not go on from text that ends in white space. */
  trimPrefill(block: object | undefined): void {
    if (!block || !("text" in block) || typeof block.text !== "string") return;
    const text = plain(block.text);
    if (text === text.trimEnd()) return;
    block.text = text.trimEnd();
    this.context.report("rewritten", "text", "The last assistant message has lost the white space at its end");
  }

  /** Ends the history with a user's turn if it has nothing to answer, or ends in words that the model cannot go on from. */
  close<Message>(history: History<Message>, canPrefill = this.host.prefill !== false): Message[] {
    if (this.request.turns.length === 0) throw new RequestError("The request has no messages");
    if (history.isEmpty || (history.endsWithAssistant && !canPrefill)) this.fillUser(history, "Continue.", "last");
    return history.messages;
  }

  /** Whether the target needs cache marks of ours, because it caches nothing unasked. */
  get wantsMarks(): boolean {
    const wants =
      this.host.cacheMarks !== "none" && this.target.cache !== false && !this.isAtHome && this.scope.marks.isEmpty;
    if (wants)
      this.context.report("filled", "setting", "Cache marks end the tools, the instructions and the last turn");
    return wants;
  }

  /** The mark of a tool, if the host takes one there. */
  toolMark(mark: CacheMark | undefined): CacheMark | undefined {
    return this.host.cachesTools ? mark : undefined;
  }

  private fillUser<Message>(history: History<Message>, text: string, place: string): void {
    this.context.report("filled", "turn", `The ${place} message must be the user's, so one says "${text}"`);
    history.addUser([{ type: "text", text }], this.context);
  }

  private contextAt(index: number): TurnContext {
    return new TurnContext(index, this.scope, this.host, this.model);
  }
}
