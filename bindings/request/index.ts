export type { Effort, HostProfile } from "../model/host-profile.js";
export type { Media } from "../model/media.js";
export type { ClientWire, ModelRequest, RequestChange, Target, Tool, ToolAlias, ToolChoice } from "../model/request.js";
export { RequestError } from "../model/request-error.js";
export type { Part, RequestTurn, ToolResult, Turn } from "../model/turn.js";
export { readRequest } from "./read.js";
export { type WrittenRequest, writeRequest } from "./write.js";
export type { WireBody } from "./writers.js";
