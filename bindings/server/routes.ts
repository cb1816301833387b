// From a client's model name to the upstreams that serve it, and what has been learned of each.
import { type Cure, withCure } from "../hosts/cure.js";
import { targetOf } from "../hosts/index.js";
import { checkWire } from "../hosts/resolve.js";
import type { ClientWire, Target } from "../model/request.js";
import { messageOf } from "../model/stream-error.js";
import type { Wire } from "../model/wire.js";
import { isObject } from "../util/json.js";
import type { GatewayOptions } from "./options.js";
import { Refusal } from "./refusal.js";

/** Clients choose the model of a target that names none, so only this many are remembered for it. */
const MAX_MODELS = 256;

function contextOf({ members }: Cure["host"] = {}): number {
  return isObject(members?.options) ? Number(members.options.num_ctx ?? 0) : 0;
}

/** One model on one host. */
export class Upstream {
  /** Until this time it is tried only after the others. */
  pausedUntil = 0;
  private readonly resolved = new Map<ClientWire, Target>();
  private readonly cured = new Map<Wire, Target>();

  constructor(
    readonly host: string,
    readonly model: string | undefined,
    private readonly resolve: (clientWire: ClientWire) => Target,
  ) {}

  targetFor(clientWire: ClientWire): Target {
    const target = this.resolved.get(clientWire) ?? this.resolve(clientWire);
    this.resolved.set(clientWire, target);
    return this.cured.get(target.wire) ?? target;
  }

  remember(clientWire: ClientWire, cure: Cure): void {
    const target = this.targetFor(clientWire);
    // Ollama reloads the model whenever its context changes, and requests may end in any order.
    const shrinksContext = contextOf(cure.host) > 0 && contextOf(cure.host) < contextOf(target.host);
    if (cure.isLasting && !shrinksContext) this.cured.set(target.wire, withCure(target, cure));
  }
}

function checked(target: Target): Target {
  if (!isObject(target)) throw new TypeError('A target is a name such as "openai/gpt-5.2", or an object');
  const { wire, origin = "", key = "" }: Target = target;
  checkWire(wire);
  if (!URL.canParse(origin) || !/^https?:\/\/[^\s@?#]+$/.test(origin)) {
    throw new TypeError("A target needs an origin such as https://api.openai.com, with no user, password or query");
  }
  if (typeof key !== "string" || /[^ -~]/.test(key)) throw new TypeError("A key has only printable ASCII characters");
  return target;
}

/** A target as a route lists it. */
class Listed {
  readonly model: string | undefined;
  readonly origin: string;
  private readonly host: string;
  private readonly upstreams = new Map<string | undefined, Upstream>();

  constructor(
    private readonly given: string | Target,
    private readonly env: GatewayOptions["env"],
  ) {
    const { model, origin, provider, wire } = typeof given === "string" ? targetOf(given, { env }) : checked(given);
    this.model = model;
    this.origin = origin as string;
    this.host = provider ?? wire;
  }

  upstreamFor(clientModel: string | undefined): Upstream {
    const { upstreams } = this;
    const model = this.model ?? clientModel;
    const upstream = upstreams.get(model) ?? new Upstream(this.host, model, (wire) => this.resolve(model, wire));
    // The one that was used longest ago comes first.
    upstreams.delete(model);
    upstreams.set(model, upstream);
    if (upstreams.size > MAX_MODELS) upstreams.delete(upstreams.keys().next().value);
    return upstream;
  }

  private resolve(model: string | undefined, clientWire: ClientWire): Target {
    const { given, env } = this;
    if (typeof given !== "string") return { ...given, model };
    try {
      // On a cloud, the model decides the wire, and with it the address and the key.
      return targetOf(`${given.trim().split("/", 1)[0]}/${model ?? ""}`, { env, clientWire });
    } catch (error) {
      // A cloud may need other settings for this model than for those that were checked at start.
      throw new Refusal(500, "server", "missing_setting", messageOf(error));
    }
  }
}

interface Route {
  pattern: string;
  matcher: RegExp;
  targets: Listed[];
}

function matcherOf(pattern: string): RegExp {
  return new RegExp(`^${pattern.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*")}$`, "s");
}

function bySpecificity({ pattern: a }: Route, { pattern: b }: Route): number {
  return b.replaceAll("*", "").length - a.replaceAll("*", "").length || a.length - b.length;
}

export class Routes {
  /** The names to list to clients. */
  readonly models: readonly string[];
  readonly origins: readonly string[];
  private readonly routes: Route[];

  constructor({ routes, env }: GatewayOptions) {
    const entries = Object.entries(isObject(routes as unknown) ? routes : {});
    if (entries.length === 0) throw new TypeError('routes needs at least one route, such as { "*": "openai/gpt-5.2" }');
    // Routes that list the same target share its pauses and cures.
    const known = new Map<string | Target, Listed>();
    const listed = (given: string | Target): Listed => {
      const target = known.get(given) ?? new Listed(given, env);
      known.set(given, target);
      return target;
    };
    this.routes = entries.map(([pattern, given]) => {
      const targets = [given].flat().map(listed);
      if (targets.length === 0) throw new TypeError(`The route ${JSON.stringify(pattern)} needs a target`);
      return { pattern, matcher: matcherOf(pattern), targets };
    });
    const names = this.routes.flatMap(({ pattern, matcher, targets: [first] }) => {
      const name = pattern.includes("*") ? first?.model : pattern;
      return name && matcher.test(name) ? name : [];
    });
    this.models = [...new Set(names)];
    this.origins = Array.from(known.values(), ({ origin }) => origin);
    this.routes.sort(bySpecificity);
  }

  readonly serves = (model: string): boolean => this.routes.some(({ matcher }) => matcher.test(model));

  /** In the order in which to try them. A pause never leaves a request with none. */
  upstreamsFor(model: string | undefined): Upstream[] {
    const route = this.routes.find(({ matcher }) => matcher.test(model ?? ""));
    if (!route) {
      const patterns = this.routes.map(({ pattern }) => pattern).join(", ");
      const message = `No route matches the model ${JSON.stringify(model ?? "")}. The routes are ${patterns}`;
      throw new Refusal(404, "not-found", "model_not_found", message);
    }
    const now = Date.now();
    const upstreams = route.targets.map((target) => target.upstreamFor(model));
    return upstreams.sort((a, b) => Number(a.pausedUntil > now) - Number(b.pausedUntil > now));
  }
}
