/**
 * An image, a document, audio or video. `data` is bytes or base64, `url` is absolute or a data URL, and `fileId` names
 * a file that a provider stores. In a request, a missing `mediaType` is told from the first bytes or the extension.
 */
export type Media = { type: "media"; mediaType?: string; name?: string } & (
  | { data: string | Uint8Array }
  | { url: string }
  | { fileId: string }
);
