import { joinBase64 } from "../../codec/base64-pieces.js";
import { string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import { GrowingString } from "../../util/growing-string.js";
import { compact, type JsonObject } from "../../util/json.js";

const KEY = "audio";

/** Joins the pieces of a stream's audio into the one item that a whole response has. */
export class ChatAudio {
  private readonly data: string[] = [];
  private readonly transcript = new GrowingString();
  private id = "";
  private expiry: number | undefined;
  private heldBytes = 0;

  constructor(private readonly sink: MessageSink) {
    sink.unknown.open(KEY);
  }

  add(piece: JsonObject): void {
    const { budget } = this.sink;
    const id = this.id ? "" : string(piece.id);
    const data = string(piece.data);
    const words = string(piece.transcript);
    const bytes = id.length + data.length + words.length;
    budget.keepValues(1);
    budget.spend(bytes);
    this.heldBytes += bytes;
    this.id += id;
    if (data) this.data.push(data);
    this.transcript.append(words);
    if (typeof piece.expires_at === "number") this.expiry = piece.expires_at;
  }

  /** Audio that was cut short is kept too, as text is. */
  close(): void {
    const { budget, unknown } = this.sink;
    const data = joinBase64(this.data.splice(0)).join("");
    const transcript = this.transcript.text.toWellFormed();
    budget.spend(-this.heldBytes);
    const whole = compact({ id: this.id || undefined, data, transcript, expires_at: this.expiry });
    unknown.add("audio", whole as JsonObject, KEY);
  }
}
