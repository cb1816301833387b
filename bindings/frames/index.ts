export { DataFrame, ModelFrame, type ModelInput, type ModelMessage, type Transcript } from "./frame.js";
export { createLane, type Lane } from "./lane.js";
export type { InterruptOptions, StageOptions } from "./scheduler.js";
export { createStage, type Stage } from "./stage.js";
export { toFrames } from "./to-frames.js";
