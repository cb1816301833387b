import { bodyOf } from "../support/bodies.js";
import { decode } from "../support/decode.js";

/** A function from a wire's events to their completion, on which both engines and several chunkings agree. */
export const folding =
  (wire, options) =>
  (...events) =>
    decode(bodyOf(wire, events.flat()), options).completion;

export const callsOf = ({ choice }) =>
  choice.flatMap((part) =>
    part.type === "tool-call" ? [[part.provider?.callId, part.function.name, part.function.argumentsJson]] : [],
  );
export const codesOf = ({ errors }) => errors.map((error) => error.code);
export const thought = (words, signature) => ({
  type: "reasoning",
  content: [{ type: "text", text: words, ...(signature && { signature }) }],
});
/** Input, output, total, cached, written and reasoning tokens. */
export const tokensOf = ({ usage }) => Object.values(usage);
/** One delta for each character, which makes a run that is long enough for the fast path. */
export const letters = (words) => [...words];
export const textOf = ({ choice }) => choice.map((part) => part.text ?? "").join("");
export const reasoningOf = ({ choice }) =>
  choice.flatMap((part) => part.content?.map((piece) => piece.text) ?? []).join("");
