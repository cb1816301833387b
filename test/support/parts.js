export const text = (words, additionalParams) => ({
  type: "text",
  text: words,
  ...(additionalParams && { additionalParams }),
});
export const ofType = (parts, type) => parts.filter((part) => part.type === type);
export const callParts = ({ choice }) => ofType(choice, "tool-call");
