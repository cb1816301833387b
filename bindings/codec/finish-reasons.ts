import type { FinishReason } from "../model/final.js";

type Meaning = FinishReason | "failure";
/** The native reasons for each meaning, in lower case and separated by spaces. */
type NativeReasons = Partial<Record<Meaning, string>>;

/** Gateways pass on their upstream's reasons, so these mean the same on every wire. */
const SHARED: NativeReasons = {
  stop: "stop end_turn stop_sequence eos eos_token end",
  "tool-calls": "tool_calls function_call tool_use requires_action",
  length: "length max_tokens max_output_tokens model_length model_context_window_exceeded",
  "content-filter": "content_filter sensitive safety refusal",
  failure:
    "error failed network_error abort cancelled insufficient_system_resource malformed_tool_use malformed_model_output malformed_function_call",
};

/** A wire's finish reasons: the shared ones and its own, in any case and with `-` for `_`. */
export class FinishReasons {
  private meanings: Map<string, Meaning> | undefined;

  constructor(private readonly own: NativeReasons = {}) {}

  isFailure(native: string): boolean {
    return this.meaning(native) === "failure";
  }

  /** A reason that is not listed is `other`, and `""` is no reason. */
  normalize(native: string): FinishReason | undefined {
    const meaning = this.meaning(native);
    return meaning === "failure" ? "other" : meaning;
  }

  private meaning(native: string): Meaning | undefined {
    if (native === "") return undefined;
    // Gemini and Cohere write theirs in upper case, so that spelling is listed too, and needs no converting.
    this.meanings ??= new Map(
      [...Object.entries(SHARED), ...Object.entries(this.own)].flatMap(([meaning, natives]) =>
        `${natives} ${natives.toUpperCase()}`.split(" ").map((name) => [name, meaning as Meaning] as const),
      ),
    );
    const { meanings } = this;
    return meanings.get(native) ?? meanings.get(native.toLowerCase().replaceAll("-", "_")) ?? "other";
  }
}
