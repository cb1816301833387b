import type { HostProfile } from "../model/host-profile.js";
import type { Wire } from "../model/wire.js";
import { compact } from "../util/json.js";
import { type ModelName, readModelName } from "./model-name.js";
import type { HostWire, Layer, ModelLayer, Profile } from "./profile.js";
import { HOSTS } from "./records.js";
import { DEFAULTS, PRECAUTIONS, WIRES } from "./wires.js";

/** Of what a wire, a family and a host each say of these, the lowest holds. */
const LIMITS = ["maxOutputTokens", "maxStops"] as const;

/** `llama.cpp` and `LlamaCpp` are one host. No label, or the wire's name, means the wire's own vendor. */
function labelOf(wire: Wire, provider: string | undefined): string {
  return !provider || provider === wire ? WIRES[wire].vendor : provider.toLowerCase().replace(/[^a-z0-9]/g, "");
}

function holdsFor({ family, from, match }: ModelLayer, model: ModelName): boolean {
  if (family !== undefined && family !== model.family?.name) return false;
  return (from === undefined || model.version >= from) && match?.test(model.name) !== false;
}

function merged(layers: readonly (Layer | undefined)[], isCautious: boolean): Partial<Profile> {
  return Object.assign({}, ...layers.flatMap((layer) => [layer, isCautious ? layer?.precautions : undefined]));
}

function build(wire: Wire, provider: string | undefined, spelled: string, isCautious: boolean): Profile {
  const model = readModelName(spelled);
  const label = labelOf(wire, provider);
  const named = HOSTS.find(({ name, aliases }) => name === label || aliases?.includes(label));
  const host = named ?? HOSTS.findLast(({ labels }) => labels?.test(label));
  const own: HostWire[] = [host?.all ?? {}, host?.wires[wire] ?? {}];
  const picked = (...lists: (readonly ModelLayer[] | undefined)[]): Layer[] =>
    lists.flatMap((list = []) => list.filter((layer) => holdsFor(layer, model)));
  const sources = [
    merged([{ ...DEFAULTS, precautions: PRECAUTIONS }, WIRES[wire]], isCautious),
    merged(picked(model.family?.models, model.family?.wires?.[wire]), isCautious),
    merged(
      [{ issuer: named?.name ?? (label || provider) }, ...own, ...picked(...own.map(({ models }) => models))],
      isCautious,
    ),
  ];
  const all: Profile = Object.assign({}, ...sources);
  for (const name of LIMITS) all[name] = Math.min(...sources.map((source) => source[name] ?? DEFAULTS[name]));
  // Every profile then has the same members in the same order, which keeps the code that reads them fast.
  return Object.fromEntries(
    Object.keys(DEFAULTS).map((name) => [name, all[name as keyof Profile]]),
  ) as unknown as Profile;
}

/** Clients choose models, and labels in envelopes, so the number of profiles and the part of a name that counts are capped. */
const MAX_PROFILES = 256;
const MAX_NAME = 256;
const profiles = new Map<
  string,
  { wire: Wire; provider: string | undefined; isCautious: boolean; profile: Profile }[]
>();
let remembered = 0;

/** With `isCautious`, it has the precautions as well as the demands. It is shared: do not change it. */
export function profileOf(wire: Wire, provider: string | undefined, model = "", isCautious = true): Profile {
  const known = profiles.get(model) ?? [];
  for (const each of known)
    if (each.wire === wire && each.provider === provider && each.isCautious === isCautious) return each.profile;
  const profile = build(wire, provider?.slice(0, MAX_NAME), model.slice(0, MAX_NAME), isCautious);
  if (remembered++ % MAX_PROFILES === 0) profiles.clear();
  if (model.length <= MAX_NAME && (provider ?? "").length <= MAX_NAME)
    profiles.set(model, [...(profiles.get(model) ?? []), { wire, provider, isCautious, profile }]);
  return profile;
}

/** The caller's own members win. Its `members` and `refusedMembers` add to the host's. */
export function withOverrides(profile: Profile, host: Partial<HostProfile> | undefined): Profile {
  if (!host) return profile;
  const members = host.members && { ...profile.members, ...host.members };
  const refusedMembers = host.refusedMembers?.length
    ? [...profile.refusedMembers, ...host.refusedMembers]
    : host.refusedMembers;
  return Object.assign({ ...profile }, compact({ ...host, members, refusedMembers }));
}

/** Whose signatures a wire's clients hold, unless an envelope says otherwise. */
export function vendorOf(wire: Wire): string {
  return WIRES[wire].vendor;
}

export function checkWire(wire: Wire): void {
  if (!Object.hasOwn(WIRES, wire)) {
    throw new TypeError(`wire must be one of ${Object.keys(WIRES).join(", ")}, got ${JSON.stringify(wire)}`);
  }
}
