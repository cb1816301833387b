/** Something that replay could not send as it stood. */
export interface ReplayChange {
  /** The index of the turn. */
  turn: number;
  kind: "dropped" | "rewritten" | "filled";
  what: "turn" | "text" | "reasoning" | "signature" | "metadata" | "item" | "call" | "id" | "result";
  message: string;
}

/** Mistral's chat templates make the same demands wherever its models run. */
export function namesMistral(provider = "", model = ""): boolean {
  return /(mi[sx]|magis|minis|codes|devs|pix)tral/i.test(`${provider} ${model}`);
}

/** Where one turn is going, and the record of what that costs it. */
export class TurnContext {
  /** The target's label in lower-case letters and digits, so that `llama.cpp` and `LlamaCpp` are one. */
  readonly host: string;

  constructor(
    readonly index: number,
    private readonly changes: ReplayChange[],
    provider: string | undefined,
    readonly model: string = "",
  ) {
    this.host = (provider ?? "").toLowerCase().replace(/[^a-z0-9]/g, "");
  }

  get isMistral(): boolean {
    return namesMistral(this.host, this.model);
  }

  note(kind: ReplayChange["kind"], what: ReplayChange["what"], message: string): void {
    this.changes.push({ turn: this.index, kind, what, message });
  }
}
