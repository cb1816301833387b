import { type AssistantStream, ItemStream } from "../decoder/stream.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { Completion } from "../model/completion.js";
import type { DecodeOptions, Source } from "../model/options.js";
import type { StreamError } from "../model/stream-error.js";
import type { Turn } from "../model/turn.js";
import { Conversation, type Input } from "./conversation.js";
import { DataFrame } from "./frame.js";
import { callFrame } from "./interleaver.js";
import { FrameLane } from "./lane.js";
import { checkHeard, type Heard, Playback, Utterance } from "./playback.js";
import { framesAfterStart } from "./to-frames.js";

export interface StageOptions {
  /** Makes the request. `signal` aborts on an interrupt and on close. */
  generate(history: Turn[], signal: AbortSignal): Source | Promise<Source>;
  /** Turns to start from. Unanswered calls in the last one are outstanding. */
  history?: Turn[];
  /** Options for the decoder. */
  decode?: DecodeOptions;
  /**
   * Takes what `generate` threw, an `IncompleteStreamError`, or the `StreamError` of a call that was not delivered,
   * which follows the failure that cut it. Without it, each of those is the value of a `custom` frame, which an
   * interrupt does not drop. What it throws or rejects with is ignored.
   */
  onError?(error: unknown): void;
}

export interface InterruptOptions extends Heard {
  /**
   * Starts no generation until the user's final transcript or `resume()`, so that a tool's result cannot make the agent
   * talk over the user. A hold has no time-out.
   */
  hold?: boolean;
}

class Generation {
  readonly abort = new AbortController();
  readonly utterance = new Utterance();
  /** Inputs that wait for this generation to end, since they come after it in the history. */
  readonly inputs: Input[] = [];
  readonly sentCalls = new Set<string>();
  /** Errors of calls that were cut short. They wait for the generation's end, so that its own failure comes first. */
  readonly cutCalls: StreamError[] = [];
  items: AssistantStream | undefined;
}

/** Starts, runs and ends a stage's generations. Any of the caller's code that it runs may call back into it. */
export class Scheduler {
  readonly lane = new FrameLane();
  readonly conversation: Conversation;
  private readonly playback = new Playback();
  private running: Generation | undefined;
  private held = false;

  constructor(private readonly options: StageOptions) {
    this.conversation = new Conversation(options.history ?? []);
  }

  send(frame: DataFrame): void {
    if (this.lane.closed) return;
    if (frame.type === "model" && frame.frame.type === "input") {
      this.accept(frame.frame.input);
    } else if (frame.type !== "transcript" || frame.transcript.role !== "user" || !frame.transcript.final) {
      void this.lane.send(frame);
    } else if (frame.transcript.text.trim() !== "") {
      this.held = false;
      this.accept({ type: "speech", text: frame.transcript.text });
    } else if (this.held) {
      // Recognizers report noise as a blank utterance.
      this.resume();
    }
  }

  interrupt({ heardChars, unheardChars, hold = false }: InterruptOptions): void {
    const heard = { heardChars, unheardChars };
    checkHeard(heard);
    if (this.lane.closed) return;
    const { running } = this;
    this.held ||= hold;
    this.lane.interrupt();
    if (running) this.conversation.noteCut(this.stop(running));
    this.playback.cutToHeard(this.conversation, heard);
    this.conversation.noteInterrupt();
    // Abort listeners may call back into the stage, so its state is whole by now.
    running?.abort.abort();
    this.advance();
  }

  resume(): void {
    this.held = false;
    this.conversation.noteFalseAlarm();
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
    if (this.running || this.held || this.lane.closed || !this.conversation.wantsReply) return;
    const generation = new Generation();
    const { utterance } = generation;
    this.running = generation;
    this.playback.add(utterance);
    this.conversation.beginReply();
    const onRead = (): void => this.playback.noteStartRead(utterance);
    void this.lane.send(DataFrame.fromModel({ type: "generation-started" }), { onRead });
    void this.run(generation);
  }

  /** An interrupt or close can end the generation during any `await`, and nothing of it may be seen afterwards. */
  private async run(generation: Generation): Promise<void> {
    const { options } = this;
    const onUndeliveredCall = (error: StreamError): void => {
      if (error.code === "incomplete-tool-call") generation.cutCalls.push(error);
      else if (this.running === generation) this.report(error);
    };
    try {
      const source = await options.generate(this.conversation.history, generation.abort.signal);
      generation.items = new ItemStream(openDefaultEngine, source, options.decode ?? {});
      if (this.running !== generation) return generation.items.cancel();
      for await (const frame of framesAfterStart(
        generation.items,
        generation.utterance.interleaver,
        onUndeliveredCall,
      )) {
        if (this.running !== generation) return;
        if (frame.type === "model" && frame.frame.type === "generation-finished") {
          return this.finish(generation, generation.items.completion(), frame);
        }
        await this.emit(generation, frame);
      }
    } catch (error) {
      if (this.running !== generation) return;
      this.stop(generation);
      for (const failure of [error, ...generation.cutCalls]) this.report(failure);
    } finally {
      this.stop(generation);
      this.advance();
    }
  }

  /** Nothing here is awaited: whoever reads the last frame must find the turn in the history. */
  private finish(generation: Generation, completion: Completion, lastFrame: DataFrame): void {
    for (const error of generation.cutCalls) this.report(error);
    if (this.running !== generation) return;
    void this.lane.send(lastFrame);
    this.record(generation, completion);
    this.advance();
  }

  private emit({ utterance, sentCalls }: Generation, frame: DataFrame): Promise<void> {
    if (frame.type === "transcript") utterance.sentChars = frame.transcript.text.length;
    if (frame.type === "model" && frame.frame.type === "tool-call") sentCalls.add(frame.frame.toolCall.id);
    const chars = frame.type === "transcript" ? utterance.sentChars : 0;
    const onRead = (): void => {
      utterance.readChars = Math.max(utterance.readChars, chars);
    };
    return this.lane.send(frame, { onRead });
  }

  private report(error: unknown): void {
    const { options } = this;
    // A failure of `onError` itself has nowhere to be reported, and must not become an unhandled rejection.
    if (options.onError) new Promise((resolve) => resolve(options.onError?.(error))).catch(() => {});
    else void this.lane.send({ type: "custom", value: error }, { survivesFlush: true });
  }

  /** Ends a generation short of success, if it is still running. Returns what the history keeps of it. */
  private stop(generation: Generation): Completion | undefined {
    if (this.running !== generation) return undefined;
    const { items, utterance } = generation;
    items?.cancel();
    const completion = items?.completion();
    // The decoder takes a chunk at a time, so it may hold whole calls that no frame has carried yet.
    for (const part of completion?.choice ?? []) {
      if (part.type !== "tool-call" || generation.sentCalls.has(part.id)) continue;
      const { type: _, ...toolCall } = part;
      void this.emit(generation, callFrame(toolCall));
    }
    this.record(generation, completion && utterance.cut(completion, utterance.sentChars));
    return utterance.recorded;
  }

  private record(generation: Generation, completion: Completion | undefined): void {
    // Cancelling a source runs the caller's code, which may have ended the generation already.
    if (this.running !== generation) return;
    this.running = undefined;
    generation.utterance.recorded = completion;
    if (completion) this.conversation.addReply(completion);
    for (const input of generation.inputs) this.conversation.add(input);
  }
}
