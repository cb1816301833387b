import { type AssistantStream, stream } from "../index.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions, Source } from "../model/options.js";
import type { Turn } from "../model/turn.js";
import { Conversation, type Input } from "./conversation.js";
import { cutText, sealsEarlierTurns } from "./cut.js";
import { DataFrame, ModelFrame } from "./frame.js";
import { FrameLane } from "./lane.js";
import { framesAfterStart } from "./to-frames.js";

export interface StageOptions {
  /** Makes the request. `signal` aborts on an interrupt and on close. */
  generate(history: Turn[], signal: AbortSignal): Source | Promise<Source>;
  history?: Turn[];
  decode?: DecodeOptions;
  /** Takes what `generate` threw, or an `IncompleteStreamError`. */
  onError?(error: unknown): void;
}

export interface Stage {
  /** Never waits for the reader of `frames`, who may be the caller. Frames sent after `close` are dropped. */
  send(frame: DataFrame): Promise<void>;
  readonly frames: AsyncIterable<DataFrame>;
  /** A running generation, and the inputs that came during it, join when it ends. */
  readonly history: Turn[];
  /**
   * `heardChars` counts UTF-16 units in the generation whose `generation-started` was read last.
   * Default: as much as was read from `frames`.
   */
  interrupt(options?: { heardChars?: number }): void;
  close(): void;
}

class Generation {
  readonly abort = new AbortController();
  /** Inputs that wait for this generation to end, since they come after it in the history. */
  readonly inputs: Input[] = [];
  readonly sentCalls = new Set<string>();
  items: AssistantStream | undefined;
  /** What stands for it in the history. */
  recorded: Completion | undefined;
  sentChars = 0;
  readChars = 0;
  interrupted = false;
}

class ModelStage {
  readonly lane = new FrameLane();
  readonly conversation: Conversation;
  private running: Generation | undefined;
  /** The generation that the reader is in, then those queued behind it: all that an interrupt may still cut. */
  private audible: Generation[] = [];

  constructor(private readonly options: StageOptions) {
    this.conversation = new Conversation(options.history ?? []);
  }

  send(frame: DataFrame): void {
    if (this.lane.closed) return;
    if (frame.type === "model" && frame.frame.type === "input") {
      this.accept(frame.frame.input);
    } else if (frame.type === "transcript" && frame.transcript.role === "user" && frame.transcript.final) {
      // Recognizers report noise as a blank utterance, and providers reject a blank turn.
      if (frame.transcript.text.trim() !== "") this.accept({ type: "speech", text: frame.transcript.text });
    } else {
      void this.lane.send(frame);
    }
  }

  interrupt(heardChars: number | undefined): void {
    if (heardChars !== undefined && !(heardChars >= 0)) {
      throw new RangeError(`heardChars must be at least 0, got ${heardChars}`);
    }
    if (this.lane.closed) return;
    const { running } = this;
    this.lane.interrupt();
    if (running) this.stop(running);
    this.cutToHeard(heardChars);
    this.conversation.noteInterrupt();
    // Abort listeners may call back into the stage, so its state is whole by now.
    running?.abort.abort();
    this.advance();
  }

  close(): void {
    const { running } = this;
    if (running) this.stop(running);
    this.lane.close();
    running?.abort.abort();
  }

  private accept(input: Input): void {
    if (this.running) this.running.inputs.push(input);
    else this.conversation.add(input);
    this.advance();
  }

  private advance(): void {
    if (this.running || this.lane.closed || !this.conversation.wantsReply) return;
    const generation = new Generation();
    this.running = generation;
    this.audible = [...this.audible.filter((earlier) => !earlier.interrupted), generation];
    this.conversation.beginReply();
    void this.lane.send(DataFrame.fromModel({ type: "generation-started" }), () => {
      this.audible = this.audible.slice(this.audible.indexOf(generation));
    });
    void this.run(generation);
  }

  /** An interrupt or close can settle the generation during any `await`, and nothing of it may be seen afterwards. */
  private async run(generation: Generation): Promise<void> {
    const { options } = this;
    try {
      const source = await options.generate(this.conversation.history, generation.abort.signal);
      generation.items = stream(source, options.decode);
      if (this.running !== generation) return generation.items.cancel();
      for await (const frame of framesAfterStart(generation.items)) {
        if (this.running !== generation) return;
        const room = this.emit(generation, frame);
        if (frame.type === "model" && frame.frame.type === "generation-finished") {
          // Not awaited: whoever reads this frame must find the turn in the history.
          this.settle(generation, generation.items.completion());
          this.advance();
          return;
        }
        await room;
      }
    } catch (error) {
      if (this.running !== generation) return;
      this.stop(generation);
      // A failure of `onError` itself has nowhere to be reported, and must not become an unhandled rejection.
      new Promise((resolve) => resolve(options.onError?.(error))).catch(() => {});
    } finally {
      this.stop(generation);
      this.advance();
    }
  }

  private emit(generation: Generation, frame: DataFrame): Promise<void> {
    if (frame.type === "transcript") generation.sentChars = frame.transcript.text.length;
    if (frame.type === "model" && frame.frame.type === "tool-call") generation.sentCalls.add(frame.frame.toolCall.id);
    const { sentChars } = generation;
    return this.lane.send(frame, () => {
      generation.readChars = sentChars;
    });
  }

  /** Ends a generation short of success, if it is still running. */
  private stop(generation: Generation): void {
    if (this.running !== generation) return;
    generation.items?.cancel();
    const completion = generation.items?.completion();
    // The decoder takes a chunk at a time, so it may hold whole calls that no frame has carried yet.
    for (const part of completion?.choice ?? []) {
      if (part.type !== "tool-call" || generation.sentCalls.has(part.id)) continue;
      const { type: _, ...toolCall } = part;
      void this.emit(generation, DataFrame.fromModel(ModelFrame.fromToolCall(toolCall)));
    }
    this.settle(generation, completion && cutText(completion, generation.sentChars));
  }

  private settle(generation: Generation, completion: Completion | undefined): void {
    // Cancelling a source runs the caller's code, which may have settled the generation already.
    if (this.running !== generation) return;
    this.running = undefined;
    generation.recorded = completion;
    if (completion) this.conversation.addReply(completion);
    for (const input of generation.inputs) this.conversation.add(input);
  }

  private cutToHeard(heardChars: number | undefined): void {
    let sealed = false;
    for (const generation of this.audible.toReversed()) {
      generation.interrupted = true;
      if (sealed || !generation.recorded) continue;
      const heard = generation === this.audible[0] ? (heardChars ?? generation.readChars) : 0;
      const cut = cutText(generation.recorded, Math.floor(heard));
      this.conversation.replaceReply(generation.recorded, cut);
      generation.recorded = cut;
      sealed = cut !== undefined && sealsEarlierTurns(cut);
    }
  }
}

/** Keeps a conversation and runs one generation at a time. */
export function createStage(options: StageOptions): Stage {
  const stage = new ModelStage(options);
  return {
    send: async (frame) => stage.send(frame),
    frames: { [Symbol.asyncIterator]: () => stage.lane[Symbol.asyncIterator]() },
    get history() {
      return stage.conversation.history;
    },
    interrupt: ({ heardChars } = {}) => stage.interrupt(heardChars),
    close: () => stage.close(),
  };
}
