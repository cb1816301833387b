/** The format in which a provider's API takes requests and gives answers. Many hosts can speak one wire. */
export type Wire =
  "openai-chat" | "openai-responses" | "anthropic" | "gemini" | "gemini-interactions" | "ollama" | "cohere" | "bedrock";
