/** A request that cannot be read, or cannot be written for its target without changing what it means. */
export class RequestError extends Error {
  override readonly name = "RequestError";
  readonly kind: "invalid-request" | "not-found";

  /** `status` is the HTTP status to answer with. */
  constructor(
    message: string,
    readonly status: 400 | 404 | 413 = 400,
  ) {
    super(message);
    this.kind = status === 404 ? "not-found" : "invalid-request";
  }
}
