import type { ReasoningTags } from "../model/options.js";
import type { JsonObject } from "../util/json.js";
import type { PartContext, StreamKey } from "./part.js";
import type { ReasoningParts } from "./reasoning-parts.js";
import { TextBlocks } from "./text-blocks.js";

const STARTS = ["leading", "implied", "anywhere"];
/** An answer that begins with more white space than this begins with no tag. */
const MAX_LEADING_SPACE = 64;
const MAY_BEGIN_TAG = /^[\s<]/;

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

interface Tags {
  readonly opening: string;
  readonly closing: string;
  readonly start: ReasoningTags["start"];
}

export const LEADING_THINK: Tags = { opening: "<think>", closing: "</think>", start: "leading" };

export function resolveTags({ tag = "think", start = "leading" }: ReasoningTags): Tags {
  if (typeof tag !== "string" || !/^[^<>]+$/.test(tag)) {
    throw new TypeError(`reasoningTags.tag must be a tag's name, such as "think", got ${JSON.stringify(tag)}`);
  }
  if (!STARTS.includes(start)) {
    throw new TypeError(`reasoningTags.start must be one of ${STARTS.join(", ")}, got ${JSON.stringify(start)}`);
  }
  return { opening: `<${tag}>`, closing: `</${tag}>`, start };
}

/** Moves `<think>…</think>` from text into reasoning, wherever the tags are split. */
export class ThinkTagBlocks extends TextBlocks {
  /** Made for the first text that may have a tag. */
  private runs: Map<StreamKey | undefined, Run> | undefined;
  private closedTags = 0;
  private hasText = false;
  /** Set if the answer's first character rules out every tag, as in most answers. */
  private isPlain = false;

  constructor(
    protected override readonly context: PartContext & { readonly reasoning: ReasoningParts },
    private readonly tags: Tags,
  ) {
    super(context);
  }

  override append(key: StreamKey | undefined, text: string, refusal = false): void {
    if (refusal || text === "" || this.isPlain || this.beginsPlain(text)) super.append(key, text, refusal);
    else this.appendToRun(this.run(key), text);
  }

  override annotate(key: StreamKey | undefined, params: JsonObject): void {
    const { budget, effects } = this.context;
    // Gemini's signature belongs to the text that it came on, and must not wait for the next.
    if (this.isPlain || (key === undefined && (this.runs?.get(key)?.mode ?? "text") === "text")) {
      super.annotate(key, params);
      return;
    }
    effects.changed();
    if (budget.keepsContent) this.run(key).params.push(budget.admit(params));
  }

  /** Reasoning already moved cannot be matched against a restatement, so only its unseen tail counts. */
  override restate(key: StreamKey, text: string, refusal = false): void {
    if (refusal || this.isPlain) super.restate(key, text, refusal);
    else this.append(key, text.slice(this.run(key).length));
  }

  override retract(key: StreamKey): void {
    super.retract(this.runs?.get(key)?.blockKey ?? key);
    this.runs?.delete(key);
  }

  override flush(): void {
    this.context.order.beforePart = undefined;
    for (const run of this.runs?.values() ?? []) {
      this.runs?.delete(run.key);
      this.write(run, run.undecided);
      this.attachParams(run);
    }
    super.flush();
  }

  private beginsPlain(text: string): boolean {
    this.isPlain = !this.runs && this.tags.start === "leading" && !MAY_BEGIN_TAG.test(text);
    return this.isPlain;
  }

  private appendToRun(run: Run, text: string): void {
    const { effects, order } = this.context;
    const { start } = this.tags;
    if (!this.hasText && start !== "anywhere") {
      run.mode = "start";
      // A server that has sent reasoning in a field of its own has taken the tags out already.
      run.implied = start === "implied" && !this.context.reasoning.hasParts;
    }
    this.hasText = true;
    run.length += text.length;
    const { mode, undecided } = run;
    run.undecided = "";
    if (mode === "start") order.beforePart = undefined;
    this.split(run, mode === "start" ? this.readStart(run, undecided + text) : undecided + text);
    effects.seeksTag = this.nextTag(run) !== undefined;
    // The fast path would not count the length of a keyed run, which its restatement needs.
    if (run.key !== undefined || run.mode !== mode || undecided || run.undecided) effects.changed();
    else if (effects.seeksTag && text.includes("<")) effects.unrepeatable();
  }

  private run(key: StreamKey | undefined): Run {
    this.runs ??= new Map();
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
    if (mayBeTag && trimmed.startsWith(this.tags.opening)) {
      run.mode = "reasoning";
      return trimmed.slice(this.tags.opening.length);
    }
    if (mayBeTag && this.tags.opening.startsWith(trimmed)) {
      run.undecided = text;
      if (!run.implied) this.context.order.beforePart = () => this.giveUpStart(run);
      return "";
    }
    run.mode = run.implied ? "reasoning" : "text";
    return text;
  }

  /** Other output has come, so the text that was held back begins no tag, and belongs before that output. */
  private giveUpStart(run: Run): void {
    const { undecided } = run;
    this.context.order.beforePart = undefined;
    run.mode = "text";
    run.undecided = "";
    this.write(run, undecided);
    this.context.effects.changed();
  }

  /** The tag that would change the run's mode, if any would. */
  private nextTag({ mode }: Run): string | undefined {
    if (mode === "reasoning") return this.tags.closing;
    return this.tags.start === "anywhere" ? this.tags.opening : undefined;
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
    this.context.effects.changed();
    if (run.mode === "reasoning") return;
    this.context.reasoning.end(`${this.tags.opening}${run.key}`);
    if (run.key !== undefined) run.blockKey = `${this.tags.closing}${this.closedTags++}`;
  }

  private write(run: Run, text: string): void {
    if (text === "") return;
    if (run.mode === "reasoning") {
      this.context.reasoning.append(`${this.tags.opening}${run.key}`, text);
    } else {
      super.append(run.blockKey, text);
      this.attachParams(run);
    }
  }

  private attachParams(run: Run): void {
    for (const params of run.params.splice(0)) super.annotate(run.blockKey, params);
  }
}
