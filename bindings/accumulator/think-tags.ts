import type { ReasoningTags } from "../model/options.js";
import type { JsonObject } from "../util/json.js";
import type { PartContext, StreamKey } from "./part.js";
import type { ReasoningParts } from "./reasoning-parts.js";
import { TextBlocks } from "./text-blocks.js";

const STARTS = ["leading", "implied", "anywhere"];
/** An answer that begins with more white space than this begins with no tag. */
const MAX_LEADING_SPACE = 64;

/** The text under one key, as the wire sent it. */
interface Run {
  readonly key: StreamKey | undefined;
  /** Where its visible text goes. This changes after each closing tag, so that later text follows the reasoning. */
  blockKey: StreamKey | undefined;
  /** `start` lasts until it is clear whether the text begins with the opening tag. */
  mode: "start" | "text" | "reasoning";
  /** Whether text without an opening tag starts as reasoning. */
  implied: boolean;
  /** The end of the last delta, if a tag may start there. */
  undecided: string;
  length: number;
  /** Metadata that waits for visible text to belong to. */
  params: JsonObject[];
}

export function resolveTags({ tag = "think", start = "leading" }: ReasoningTags): Required<ReasoningTags> {
  if (typeof tag !== "string" || !/^[^<>]+$/.test(tag)) {
    throw new TypeError(`reasoningTags.tag must be a tag's name, such as "think", got ${JSON.stringify(tag)}`);
  }
  if (!STARTS.includes(start)) {
    throw new TypeError(`reasoningTags.start must be one of ${STARTS.join(", ")}, got ${JSON.stringify(start)}`);
  }
  return { tag, start };
}

/** Moves `<think>…</think>` from text into reasoning, wherever the tags are split. */
export class ThinkTagBlocks extends TextBlocks {
  private readonly runs = new Map<StreamKey | undefined, Run>();
  private readonly opening: string;
  private readonly closing: string;
  private readonly start: ReasoningTags["start"];
  private closedTags = 0;
  private hasText = false;

  constructor(
    context: PartContext,
    private readonly reasoning: ReasoningParts,
    { tag, start }: Required<ReasoningTags>,
  ) {
    super(context);
    this.opening = `<${tag}>`;
    this.closing = `</${tag}>`;
    this.start = start;
  }

  override append(key: StreamKey | undefined, text: string, refusal = false): void {
    if (refusal || text === "") {
      super.append(key, text, refusal);
      return;
    }
    const run = this.run(key);
    if (!this.hasText && this.start !== "anywhere") {
      run.mode = "start";
      // A server that has sent reasoning in a field of its own has taken the tags out already.
      run.implied = this.start === "implied" && !this.reasoning.hasParts;
    }
    this.hasText = true;
    run.length += text.length;
    const joined = run.undecided + text;
    run.undecided = "";
    this.split(run, run.mode === "start" ? this.readStart(run, joined) : joined);
    // What a delta does depends on its characters, so the fast path cannot repeat it.
    this.context.effects.changed();
  }

  override annotate(key: StreamKey | undefined, params: JsonObject): void {
    const { budget, effects } = this.context;
    effects.changed();
    if (!budget.keepsContent) return;
    const run = this.run(key);
    // Gemini's signature belongs to the text that it came on, and must not wait for the next.
    if (key === undefined && run.mode === "text") super.annotate(key, params);
    else run.params.push(budget.admit(params));
  }

  /** Reasoning already moved cannot be matched against a restatement, so only its unseen tail counts. */
  override restate(key: StreamKey, text: string, refusal = false): void {
    if (refusal) super.restate(key, text, refusal);
    else this.append(key, text.slice(this.run(key).length));
  }

  override retract(key: StreamKey): void {
    super.retract(this.run(key).blockKey ?? key);
    this.runs.delete(key);
  }

  override flush(): void {
    for (const run of this.runs.values()) {
      this.runs.delete(run.key);
      this.write(run, run.undecided);
      this.attachParams(run);
    }
    super.flush();
  }

  private run(key: StreamKey | undefined): Run {
    let run = this.runs.get(key);
    if (!run) {
      if (key !== undefined) this.context.budget.countPart();
      run = { key, blockKey: key, mode: "text", implied: false, undecided: "", length: 0, params: [] };
      this.runs.set(key, run);
    }
    return run;
  }

  /** Leaves the `start` mode if `text` allows, and returns what is left of it. */
  private readStart(run: Run, text: string): string {
    const trimmed = text.trimStart();
    const mayBeTag = text.length - trimmed.length <= MAX_LEADING_SPACE;
    if (mayBeTag && trimmed.startsWith(this.opening)) {
      run.mode = "reasoning";
      return trimmed.slice(this.opening.length);
    }
    if (mayBeTag && this.opening.startsWith(trimmed)) {
      run.undecided = text;
      return "";
    }
    run.mode = run.implied ? "reasoning" : "text";
    return text;
  }

  /** The tag that would change the run's mode, if any would. */
  private nextTag({ mode }: Run): string | undefined {
    if (mode === "reasoning") return this.closing;
    return this.start === "anywhere" ? this.opening : undefined;
  }

  private split(run: Run, text: string): void {
    let at = 0;
    for (let tag = this.nextTag(run); tag !== undefined; tag = this.nextTag(run)) {
      const found = text.indexOf(tag, at);
      if (found < 0) {
        const bracket = text.lastIndexOf("<");
        if (bracket >= at && tag.startsWith(text.slice(bracket))) run.undecided = text.slice(bracket);
        this.write(run, text.slice(at, text.length - run.undecided.length));
        return;
      }
      this.write(run, text.slice(at, found));
      at = found + tag.length;
      this.toggle(run);
    }
    this.write(run, text.slice(at));
  }

  private toggle(run: Run): void {
    run.mode = run.mode === "reasoning" ? "text" : "reasoning";
    if (run.mode === "reasoning") return;
    this.reasoning.end(`${this.opening}${run.key}`);
    if (run.key !== undefined) run.blockKey = `${this.closing}${this.closedTags++}`;
  }

  private write(run: Run, text: string): void {
    if (text === "") return;
    if (run.mode === "reasoning") {
      this.reasoning.append(`${this.opening}${run.key}`, text);
    } else {
      super.append(run.blockKey, text);
      this.attachParams(run);
    }
  }

  private attachParams(run: Run): void {
    for (const params of run.params.splice(0)) super.annotate(run.blockKey, params);
  }
}
