/** An image, a document, audio or video. `data` is bytes or base64, and `fileId` names a file that a provider stores. */
export type Media = { type: "media"; mediaType?: string; name?: string } & (
  | { data: string | Uint8Array }
  | { url: string }
  | { fileId: string }
);
