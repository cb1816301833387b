import { count, list, object, pick, string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import type { JsonObject } from "../../util/json.js";
import { REASONING_FIELDS } from "./paths.js";

// The keys of reasoning that comes in a plain field, in Mistral's `content`, and whole.
const PLAIN = "plain";
const IN_CONTENT = "content";
const ENCRYPTED = "encrypted";

/** Chat has no block boundaries: a reasoning part lasts until other output comes. */
export class ChatReasoning {
  private openKey: string | undefined;
  /** The keys of `reasoning_details` entries that have had text. */
  private readonly detailed = new Set<string>();
  private lastOpaque = "";

  constructor(private readonly sink: MessageSink) {}

  /**
   * The same words in several fields count once. `reasoning_details` wins, as it says the most about them.
   * Returns whether there were any words.
   */
  read(delta: JsonObject): boolean {
    const details = list(delta.reasoning_details).map(object);
    const hasDetailedWords = details.some((detail) => string(detail.text) || string(detail.summary));
    let plain = "";
    if (!hasDetailedWords) for (const field of REASONING_FIELDS) plain ||= string(delta[field]);
    if (plain) {
      this.enter(PLAIN);
      this.sink.reasoning.append(PLAIN, plain);
    }
    for (const detail of details) this.readDetail(detail);
    return hasDetailedWords || plain !== "";
  }

  /** Mistral's `{"type":"thinking","thinking":[{"type":"text","text":"…"}]}`. Returns whether it had any words. */
  readContentPart({ thinking, signature }: JsonObject): boolean {
    const { reasoning } = this.sink;
    const texts = [string(thinking), ...list(thinking).map((piece) => string(object(piece).text))].filter(Boolean);
    if (texts.length > 0 && this.enter(IN_CONTENT)) reasoning.open(IN_CONTENT, undefined, { field: "content" });
    for (const text of texts) reasoning.append(IN_CONTENT, text);
    reasoning.sign(IN_CONTENT, string(signature));
    return texts.length > 0;
  }

  /** Copilot's encrypted reasoning, which follows the readable text and may be sent again on later chunks. */
  readOpaque(data: string): void {
    if (data === "" || data === this.lastOpaque || (this.lastOpaque && !this.sink.intact(data))) return;
    this.lastOpaque = data;
    this.addEncrypted(data, "", { field: "reasoning_opaque" });
  }

  end(): void {
    if (this.openKey !== undefined) this.sink.reasoning.end(this.openKey);
    this.openKey = undefined;
  }

  /** Whether this starts a new part. */
  private enter(key: string): boolean {
    if (this.openKey === key) return false;
    this.end();
    this.openKey = key;
    return true;
  }

  private addEncrypted(data: string, id: string, additionalParams: JsonObject | undefined): void {
    this.end();
    this.sink.reasoning.restate(ENCRYPTED, { id, content: [{ type: "encrypted", data }], additionalParams });
  }

  private readDetail(detail: JsonObject): void {
    const { reasoning } = this.sink;
    const id = string(detail.id);
    const data = string(detail.data);
    if (data) {
      this.addEncrypted(data, id, pick(detail, "format", "index"));
      return;
    }
    const summary = string(detail.summary);
    const text = summary || string(detail.text);
    const signature = string(detail.signature);
    const type = summary ? "summary" : "text";
    const key = `${type}:${count(detail.index)}`;
    if (signature && !text && !this.detailed.has(key) && this.openKey === PLAIN) {
      // The words came in a plain field, and only their signature comes here.
      reasoning.open(PLAIN, id, pick(detail, "format", "index"));
      reasoning.sign(PLAIN, signature);
      return;
    }
    if (text || (signature && !this.detailed.has(key))) {
      const params = this.enter(key) ? pick(detail, "format", "index") : undefined;
      reasoning.open(key, id, params);
      this.detailed.add(key);
      reasoning.append(key, text, type);
    }
    reasoning.sign(key, signature);
  }
}
