import { type OptionalId, ProviderCallId } from "../../model/provider-call-id.js";
import { type Ledger, NO_PART } from "../engine.js";

export class TsLedger implements Ledger {
  private readonly routes: { part: number; open: boolean }[] = [];
  private parts = 0;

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
