export { createLiveArguments, type LiveArguments, type LiveCall } from "./live-arguments.js";
export { createPartialJson, type PartialJson } from "./partial-json.js";
