/** A capture cannot be read, or holds no stream. A fault inside a stream is that stream's own `error` item instead. */
export class CaptureError extends Error {
  override readonly name = "CaptureError";
}
