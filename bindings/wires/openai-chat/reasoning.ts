import type { Message } from "../../accumulator/message.js";
import { count, list, object, pick, string } from "../../codec/fields.js";
import type { JsonObject } from "../../util/json.js";

const PLAIN = "plain";

/** Chat has no block boundaries: a reasoning part lasts until other output comes. */
export class ChatReasoning {
  private openKey: string | undefined;
  /** The keys of `reasoning_details` entries that have had text. */
  private readonly detailed = new Set<string>();

  constructor(private readonly message: Message) {}

  /** The same words in several fields count once. `reasoning_details` wins, as it says the most about them. */
  read(delta: JsonObject): void {
    const details = list(delta.reasoning_details).map(object);
    if (!details.some((detail) => string(detail.text) || string(detail.summary))) {
      this.append(string(delta.reasoning_content) || string(delta.reasoning));
    }
    for (const detail of details) this.readDetail(detail);
  }

  append(text: string): void {
    if (text === "") return;
    this.enter(PLAIN);
    this.message.reasoning.append(PLAIN, text);
  }

  end(): void {
    if (this.openKey !== undefined) this.message.reasoning.end(this.openKey);
    this.openKey = undefined;
  }

  /** Whether this starts a new part. */
  private enter(key: string): boolean {
    if (this.openKey === key) return false;
    this.end();
    this.openKey = key;
    return true;
  }

  private readDetail(detail: JsonObject): void {
    const { reasoning } = this.message;
    const id = string(detail.id);
    const data = string(detail.data);
    if (data) {
      this.end();
      const additionalParams = pick(detail, "format", "index");
      reasoning.restate("encrypted", { id, content: [{ type: "encrypted", data }], additionalParams });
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
