export { feed, matchEvents, resume, takeCarry } from "./feed";
export { heapInUse } from "./heap";
export { learn } from "./learn";
export { extractLongStrings } from "./long-strings";
export { prune } from "./prune";
export { closePart, deriveId, latestPart, openPart, supersedePart } from "./routes";
export { clearRun, closeStream, configure, forgetShapes, openStream, reportRun } from "./stream";
