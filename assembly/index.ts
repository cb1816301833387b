export { clearCarry, clearRun, exposeCarry, exposeRun, feed, learn, resume } from "./feed";
export { closePart, deriveId, latestPart, openPart, supersedePart } from "./ledger";
export { lift } from "./lift";
export { closeStream, configure, forgetShapes, openStream } from "./stream";
