// A seeded, synthetic voice call on a clock of ticks: a provider, a speaker that lags, slow tools and a user who barges in.
import { createStage } from "../../bindings/frames/index.js";
import { concat, framesOf, syntheticChunks } from "../support/bodies.js";
import { callStart, finish, says } from "../support/events.js";
import { seeded } from "../support/random.js";
import { idle } from "../support/sources.js";
import { event, result, user } from "./support.js";

// No piece has a plain space, so every one in a transcript is the stage's own.
const PIECES = ["Well", "\n", "😀", ",é", "ok."];
const BUSY_TICKS = 60;
const QUIET_TICKS = 12;

export class SimulatedCall {
  /** Each request's history, and whether the user was speaking when it was made. */
  requests = [];
  /** For each generation whose start was read: its transcript so far, and how much of that was played. */
  speech = [];
  said = [];
  callsRead = [];
  errors = [];
  failures = 0;
  /** Whether the latest generation was scripted to fail. */
  lastFailed = false;
  busy = true;
  userSpeaking = false;
  #timers = [];
  #now = 0;

  constructor(wire, seed, { signs }) {
    Object.assign(this, { wire, signs, random: seeded(seed) });
    this.stage = createStage({
      generate: (history, signal) => this.#generate(history, signal),
      onError: seed % 2 === 0 ? (error) => this.errors.push(error) : undefined,
    });
  }

  /** `onInterrupt` runs straight after each interrupt. */
  async run(onInterrupt) {
    const reading = this.#read();
    for (let quiet = 0; quiet < QUIET_TICKS; this.#now++) {
      this.busy = this.#now < BUSY_TICKS;
      const due = this.#timers.filter(({ at }) => at <= this.#now);
      this.#timers = this.#timers.filter((timer) => !due.includes(timer));
      for (const { run } of due) run();
      // The user acts in the middle of the work that the timers have started.
      for (let microtasks = this.random(40); microtasks > 0; microtasks--) await undefined;
      if (this.busy && !this.userSpeaking) await this.#act(onInterrupt);
      await idle();
      this.#play(this.random(4));
      quiet = this.busy || this.#timers.length > 0 || this.#unplayed > 0 ? 0 : quiet + 1;
    }
    this.stage.close();
    await reading;
  }

  #after(ticks, run) {
    this.#timers.push({ at: this.#now + ticks, run });
  }

  #sleep(ticks) {
    return new Promise((resolve) => this.#after(ticks, resolve));
  }

  #chunks() {
    const { random, wire } = this;
    const some = (most, make) => Array.from({ length: random(most + 1) }, (_, index) => make(index));
    const pieces = (most) => some(most, () => PIECES[random(PIECES.length)]);
    const idOf = (index) => `call_${this.requests.length}_${index}`;
    const calls = this.busy
      ? some(2 * random(2), (at) => ({ id: idOf(at), name: "lookup", fragments: ["{", "}"] }))
      : [];
    const text = calls.length > 0 ? pieces(3) : ["So", ...pieces(5)];
    if (wire === "openai-chat") {
      const mixed = calls.flatMap(({ id }, index) => [callStart(index, id, "lookup", "{}"), ...pieces(2).map(says)]);
      return framesOf(wire, [says(""), ...text.map(says), ...mixed, says(""), says(""), says(""), finish(), "[DONE]"]);
    }
    return syntheticChunks(wire, { ...(this.signs && { reasoning: ["Hm"], signature: "c2ln" }), text, calls });
  }

  async #generate(history, signal) {
    const { random } = this;
    this.requests.push({ history, userSpeaking: this.userSpeaking });
    const chunks = this.#chunks();
    const fault = this.busy ? ["throw", "refuse", "cut"][random(12)] : undefined;
    this.lastFailed = fault !== undefined;
    await this.#sleep(random(3));
    if (fault && fault !== "cut" && !signal.aborted) this.failures++;
    if (fault === "throw") throw new Error("offline");
    if (fault === "refuse") return new Response("Slow down", { status: 429 });
    if (fault === "cut") chunks.length = random(Math.max(chunks.length - 3, 1));
    const pull = async (controller) => {
      await this.#sleep(1);
      if (signal.aborted) return;
      if (chunks.length > 0) controller.enqueue(concat(chunks.splice(0, 1 + random(6))));
      else controller.close();
    };
    return new ReadableStream({ pull }, { highWaterMark: 0 });
  }

  async #read() {
    const { random, stage } = this;
    for await (const { frame, transcript, value } of stage.frames) {
      if (value) this.errors.push(value);
      if (frame?.type === "generation-started") this.speech.push({ text: "", played: 0 });
      if (transcript) this.speech.at(-1).text = transcript.text;
      const id = frame?.toolCall?.id;
      if (id) this.callsRead.push(id);
      if (id) this.#after(random(3) === 0 ? 5 + random(15) : 1, () => stage.send(result("respond", id, "found")));
      if (random(8) === 0) await this.#sleep(1);
    }
  }

  get #unplayed() {
    return this.speech.reduce((sum, { text, played }) => sum + text.length - played, 0);
  }

  #play(chars) {
    const playing = this.speech.find(({ text, played }) => played < text.length);
    if (playing) playing.played = Math.min(playing.played + chars, playing.text.length);
  }

  #say() {
    const words = `Words ${this.said.length}`;
    this.said.push(words);
    this.stage.send(user(words));
  }

  async #act(onInterrupt) {
    const { random, stage } = this;
    const action = this.#now === 0 ? "aside" : ["aside", "event", "speech", "speech", "cough", "cough"][random(24)];
    if (action === "aside") this.#say();
    if (action === "event") stage.send(event(random(2) ? "respond" : "context", "ring"));
    if (action !== "speech" && action !== "cough") return;
    // Real interrupts come in a task of their own, when the reader has seen every frame that it took.
    await idle();
    this.userSpeaking = true;
    for (let count = 1 + random(2); count > 0; count--) {
      this.#interrupt();
      onInterrupt();
    }
    this.#after(1 + random(6), () => {
      this.userSpeaking = false;
      if (action === "speech") this.#say();
      else if (random(2)) stage.resume();
      else stage.send(user(""));
    });
  }

  #interrupt() {
    const last = this.speech.at(-1);
    const onlyLastIsPlaying = last && this.#unplayed === last.text.length - last.played;
    const heard = onlyLastIsPlaying && this.random(2) ? { heardChars: last.played } : { unheardChars: this.#unplayed };
    this.stage.interrupt({ hold: true, ...heard });
    for (const utterance of this.speech) utterance.text = utterance.text.slice(0, utterance.played);
  }
}
