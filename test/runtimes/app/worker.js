import { probe } from "./probe.js";

// `workerd test` runs this as it would a request's handler.
export default { test: async () => console.log(await probe()) };
