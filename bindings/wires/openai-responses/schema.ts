export type Phase = "commentary" | "final_answer";
export type Content = { type: "output_text"; text: string; annotations: [] } | { type: "refusal"; refusal: string };

export type ResponsesItem =
  | { role: "user"; content: string }
  | { role: "assistant"; content: string; phase?: Phase }
  | { type: "message"; role: "assistant"; id: string; status: "completed"; phase?: Phase; content: Content[] }
  | {
      type: "reasoning";
      id: string;
      summary: { type: "summary_text"; text: string }[];
      content?: { type: "reasoning_text"; text: string }[];
      encrypted_content?: string;
    }
  | { type: "function_call"; id?: string; call_id: string; name: string; arguments: string; namespace?: string }
  | { type: "function_call_output"; call_id: string; output: string };
