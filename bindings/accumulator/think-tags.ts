import type { JsonObject } from "../util/json.js";
import type { Output, StreamKey } from "./output.js";
import type { ReasoningParts } from "./reasoning-parts.js";
import { TextBlocks } from "./text-blocks.js";

const OPENING = "<think>";
const CLOSING = "</think>";

/** The text under one key, as the wire sent it. */
interface Run {
  readonly key: StreamKey | undefined;
  /** Where its visible text goes. This changes after each thought, so that later text follows the reasoning. */
  blockKey: StreamKey | undefined;
  thinking: boolean;
  /** The end of the last delta, if a tag may start there. */
  undecided: string;
  length: number;
  /** Metadata that waits for visible text to belong to. */
  params: JsonObject[];
}

/** Moves `<think>…</think>` from text into reasoning, wherever the tags are split. */
export class ThinkTagBlocks extends TextBlocks {
  private readonly runs = new Map<StreamKey | undefined, Run>();
  private thoughts = 0;

  constructor(
    out: Output,
    private readonly reasoning: ReasoningParts,
  ) {
    super(out);
  }

  override append(key: StreamKey | undefined, text: string, refusal = false): void {
    if (refusal || text === "") {
      super.append(key, text, refusal);
      return;
    }
    const run = this.run(key);
    run.length += text.length;
    const joined = run.undecided + text;
    run.undecided = "";
    let at = 0;
    let tag = run.thinking ? CLOSING : OPENING;
    for (let found = joined.indexOf(tag); found >= 0; found = joined.indexOf(tag, at)) {
      this.write(run, joined.slice(at, found));
      at = found + tag.length;
      this.toggle(run);
      tag = run.thinking ? CLOSING : OPENING;
    }
    const bracket = joined.lastIndexOf("<");
    const decided = bracket >= at && tag.startsWith(joined.slice(bracket)) ? bracket : joined.length;
    this.write(run, joined.slice(at, decided));
    run.undecided = joined.slice(decided);
    // What a delta does depends on its characters, so none may teach a shape.
    this.out.acted();
  }

  override annotate(key: StreamKey | undefined, params: JsonObject): void {
    this.out.acted();
    if (this.out.keepsContent) this.run(key).params.push(this.out.admit(params));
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
      if (key !== undefined) this.out.countPart();
      run = { key, blockKey: key, thinking: false, undecided: "", length: 0, params: [] };
      this.runs.set(key, run);
    }
    return run;
  }

  private toggle(run: Run): void {
    run.thinking = !run.thinking;
    if (run.thinking) return;
    this.reasoning.end(`${OPENING}${run.key}`);
    if (run.key !== undefined) run.blockKey = `${CLOSING}${this.thoughts++}`;
  }

  private write(run: Run, text: string): void {
    if (text === "") return;
    if (run.thinking) {
      this.reasoning.append(`${OPENING}${run.key}`, text);
    } else {
      super.append(run.blockKey, text);
      this.attachParams(run);
    }
  }

  private attachParams(run: Run): void {
    for (const params of run.params.splice(0)) super.annotate(run.blockKey, params);
  }
}
