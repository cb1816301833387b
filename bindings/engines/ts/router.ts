import { type OptionalId, ProviderCallId } from "../../model/provider-call-id.js";
import { NO_PART, type Router } from "../engine.js";

export class TsRouter implements Router {
  /** A router that takes over from another starts with that one's routes, by key, and its count of parts. */
  constructor(
    private readonly routes: { part: number; open: boolean }[] = [],
    private parts = 0,
  ) {}

  open(key: number): number {
    let route = this.routes[key];
    if (!route?.open) {
      route = { part: this.parts++, open: true };
      this.routes[key] = route;
    }
    return route.part;
  }

  close(key: number): number {
    const route = this.routes[key];
    if (!route?.open) return NO_PART;
    route.open = false;
    return route.part;
  }

  supersede(key: number): number {
    this.open(key);
    return this.close(key);
  }

  latest(key: number): number {
    return this.routes[key]?.part ?? NO_PART;
  }

  deriveId(callId: OptionalId, toolId: OptionalId): ProviderCallId | undefined {
    return ProviderCallId.fromOptionalWire(callId, toolId);
  }
}
