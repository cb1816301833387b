export { DataFrame, ModelFrame, type ModelInput, type ModelMessage, type Transcript } from "./frame.js";
export { createLane, type Lane } from "./lane.js";
export { createStage, type Stage, type StageOptions } from "./stage.js";
export { toFrames } from "./to-frames.js";
