export type { ReplayChange } from "../model/request.js";
export type { ToolResult, Turn } from "../model/turn.js";
export type { WireMessage } from "./registry.js";
export { type Replay, type ReplayOptions, replay } from "./replay.js";
