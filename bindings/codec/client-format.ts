import type { ResponseWriter } from "./answer/answer.js";
import type { ErrorWriter } from "./answer/client-error.js";
import type { OutputBuffer } from "./answer/output-buffer.js";
import type { OwnAnswers } from "./answer/own-answers.js";
import type { StreamWriter, WriterOptions } from "./answer/stream-writer.js";
import type { RequestReader } from "./request/reader.js";

/** What a path says of its request. Only Gemini names the model and the form of the answer there. */
export interface Endpoint {
  model?: string;
  stream?: boolean;
}

/** Where a client wire has a field that its clients send back unchanged, and what that field takes. */
export interface EnvelopeForm {
  readonly carrier: "reasoning" | "call";
  readonly padded: boolean;
}

/** What a wire's `client.ts` exports: all that it takes to serve that wire's clients. */
export interface ClientFormat {
  /** Gives nothing for a path that starts no generation on this wire. */
  endpoint(path: string): Endpoint | undefined;
  /** Whether a stream that is asked for with this query is one JSON array, and not SSE. */
  streamsArray?(pathAndQuery: string): boolean;
  readonly readRequest: RequestReader;
  readonly StreamWriter: new (output: OutputBuffer, options: WriterOptions) => StreamWriter;
  readonly response: ResponseWriter;
  readonly own: OwnAnswers;
  readonly error: ErrorWriter;
  readonly envelope: EnvelopeForm;
}
