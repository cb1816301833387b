export { setSecret } from "./placeholder";
export { scan } from "./scan";
export { splice } from "./splice";
