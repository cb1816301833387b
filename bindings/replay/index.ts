export type { Media } from "../model/media.js";
export type { ReplayChange } from "../model/request.js";
export type { Part, RequestTurn, ToolResult, Turn } from "../model/turn.js";
export type { RequestMessage, WireMessage } from "../request/write-messages.js";
export { type Replay, type ReplayOptions, replay } from "./replay.js";
