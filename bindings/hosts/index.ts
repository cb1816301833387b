export type { HostProfile } from "../model/host-profile.js";
export type { ClientWire, Target } from "../model/request.js";
export { cureFor } from "./cure.js";
export { type Host, type HostTarget, hosts, type TargetOptions, targetOf } from "./target-of.js";
