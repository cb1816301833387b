export type { ToolResult, Turn } from "../types/turn.js";
export type { ReplayChange } from "./context.js";
export { type Replay, type ReplayOptions, replay } from "./replay.js";
export type { WireMessage } from "./wires/registry.js";
