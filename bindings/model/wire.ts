export type Wire =
  "openai-chat" | "openai-responses" | "anthropic" | "gemini" | "gemini-interactions" | "ollama" | "cohere" | "bedrock";
