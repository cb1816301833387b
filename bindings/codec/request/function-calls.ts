// Chat and Cohere write calls and their results alike.
import type { AssistantTurn } from "./assistant-turn.js";

export interface FunctionCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export interface ToolMessage {
  role: "tool";
  tool_call_id: string;
  content: string;
}

export function functionCalls(turn: AssistantTurn, fits: RegExp): { calls: FunctionCall[]; results: ToolMessage[] } {
  const results: ToolMessage[] = [];
  const calls = turn.ofType("tool-call").map((call): FunctionCall => {
    const id = turn.requiredId(call, fits);
    const result = turn.resultFor(call.id);
    if (result) results.push({ role: "tool", tool_call_id: id, content: turn.flaglessText(result) });
    return { id, type: "function", function: { name: call.function.name, arguments: call.function.argumentsJson } };
  });
  return { calls, results };
}
