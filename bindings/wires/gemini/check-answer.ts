import { LEFT_OUT, type OwnAnswers, StreamChecker } from "../../codec/answer/own-answers.js";
import { list, object, string } from "../../codec/fields.js";
import { DONE } from "../../codec/stream-reader.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { isChunk, REASONS, unwrap } from "./read-stream.js";

const partsOf = (candidate: JsonObject): JsonObject[] => list(object(candidate.content).parts).map(object);

/** Follows the first candidate, as the decoder does. The others pass unchecked. */
class GeminiChecker extends StreamChecker {
  override open: StreamChecker["open"] = "words";

  check(frame: JsonObject): JsonObject | undefined {
    const chunk = unwrap(frame);
    if (frame === DONE || !isChunk(chunk)) return LEFT_OUT;
    const candidates = list(chunk.candidates).map(object);
    return candidates.every((candidate) => candidate.index || this.isCandidate(candidate)) ? chunk : undefined;
  }

  rest(): string {
    return "";
  }

  checkWhole(body: JsonObject): boolean {
    return this.check(body) === body;
  }

  private isCandidate(candidate: JsonObject): boolean {
    const reason = string(candidate.finishReason);
    const meaning = REASONS.normalize(reason);
    const isOwn = meaning === "stop" || meaning === "tool-calls" ? reason === "STOP" : reason === reason.toUpperCase();
    return isOwn && partsOf(candidate).every((part) => this.isPart(part));
  }

  private isPart({ text, thought, functionCall }: JsonObject): boolean {
    if (thought !== true) this.textLength += string(text).length;
    const { id, name, args } = object(functionCall);
    if (name) this.calls++;
    const isKnown = id && name ? this.isNewCall(id, name) : !this.asked.aliases.has(string(name));
    return isKnown && (args === undefined || isObject(args));
  }
}

export const geminiAnswers: OwnAnswers = {
  Checker: GeminiChecker,
  namesEvents: false,
  takesComments: false,
  closesCalls: true,
  // Google's older SDK fails the stream on one.
  refusesSeparators: true,
  signatures: ({ candidates }) =>
    list(candidates).flatMap((candidate) => partsOf(object(candidate)).map((part) => part.thoughtSignature)),
};
