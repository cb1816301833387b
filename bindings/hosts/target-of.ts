// From a name such as `groq/openai/gpt-oss-120b` to a target with its origin and key.
import type { ClientWire, Target } from "../model/request.js";
import type { Wire } from "../model/wire.js";
import { compact } from "../util/json.js";
import { splitBaseUrl } from "./base-url.js";
import { readModelName } from "./model-name.js";
import { nearestName } from "./nearest-name.js";
import type { Address, HostRecord, HostWire, Setting } from "./profile.js";
import { HOSTS } from "./records.js";
import { profileOf } from "./resolve.js";
import { WIRES } from "./wires.js";

type Env = Record<string, string | undefined>;

export interface TargetOptions {
  /** Default: `process.env`, where there is one. */
  env?: Env;
  /** The wire of the client whose request will be sent. A host that serves it well is reached on it. */
  clientWire?: ClientWire;
}

/** A copy made by spreading keeps the key, and hides it in the same way from `JSON.stringify` and `console.log`. */
export type HostTarget = Target & { origin: string };

export interface Host {
  readonly name: string;
  /** Words in capitals stand for a cloud's settings. It is empty for `custom`. */
  readonly origin: string;
  /** The wires that it is known to serve, the best first. */
  readonly wires: readonly Wire[];
  /** The variables that may hold its key. The first that is set counts. */
  readonly keyVariables: readonly string[];
  /** Whether it can be reached with no key. */
  readonly isKeyOptional: boolean;
  /** Where the key goes on its best wire. `authorization` takes it as a bearer token. */
  readonly keyHeader: string;
  /** Whose signatures it makes and accepts on that wire. */
  readonly issuer: string;
}

type Named = HostRecord & { address: Address };
const NAMED = HOSTS.filter((record): record is Named => Boolean(record.address));

function wiresOf({ wires }: HostRecord): [Wire, HostWire][] {
  return Object.entries(wires) as [Wire, HostWire][];
}

export const hosts: readonly Host[] = NAMED.map((record) => {
  const { name, address } = record;
  const wires = wiresOf(record).map(([wire]) => wire);
  const { keyHeader, issuer } = profileOf(wires[0] as Wire, name);
  const ofWires = wiresOf(record).flatMap(([, own]) => (own.address ? (own.address.keys ?? []) : []));
  const keyVariables = [...new Set([...address.keys, ...(address.tokens ?? []), ...ofWires])];
  return {
    name,
    origin: address.origin,
    wires,
    keyVariables,
    isKeyOptional: address.isKeyOptional === true,
    keyHeader,
    issuer,
  };
});

function refuse(what: string, given: string, known: readonly string[]): never {
  const nearest = nearestName(given, known);
  const cure = nearest ? `Did you mean ${nearest}?` : `The ${what}s are ${known.join(", ")}`;
  throw new TypeError(`There is no ${what} ${JSON.stringify(given.slice(0, 40))}. ${cure}`);
}

/** The wire that loses least. */
function wireFor(record: HostRecord, model: string | undefined, clientWire: Wire | undefined): Wire {
  const { family, name } = readModelName(model ?? "");
  const wires = wiresOf(record);
  const own = model === undefined ? undefined : wires.find(([, { serves }]) => serves && serves === family?.name);
  const servesWell = ([wire, { serves, isLossy }]: [Wire, HostWire]): boolean =>
    wire === clientWire &&
    (!serves || model === undefined) &&
    !(isLossy instanceof RegExp ? isLossy.test(name) : isLossy);
  return ((own ?? wires.find(servesWell) ?? wires[0]) as [Wire, HostWire])[0];
}

/** The first of the variables that is set, and its value. Files of settings often leave white space around one. */
function lookUp(variables: readonly string[], env: Env): [variable: string, value: string] | undefined {
  for (const variable of variables) {
    const value = env[variable];
    if (typeof value === "string" && value.trim()) return [variable, value.trim()];
  }
  return undefined;
}

function anyOf(variables: readonly string[]): string {
  return variables.length > 1 ? `${variables.slice(0, -1).join(", ")} or ${variables.at(-1)}` : `${variables[0]}`;
}

function keyOf(
  host: string,
  { keys, tokens = [], isKeyOptional, locate }: Address,
  env: Env,
): { key?: string; isToken: boolean } {
  // On a cloud, a token is for that cloud alone, while a variable such as GOOGLE_API_KEY may be meant for another host.
  const variables = locate ? [...tokens, ...keys] : [...keys, ...tokens];
  const [variable, key] = lookUp(variables, env) ?? [];
  if (!variable && !isKeyOptional) throw new TypeError(`${host} needs a key. Set ${anyOf([...keys, ...tokens])}`);
  if (key && /[^\x21-\x7e]/.test(key))
    throw new TypeError(`${variable} has a space or another character that no key has`);
  return { key, isToken: tokens.includes(variable ?? "") };
}

function withoutKey(this: Target): object {
  return Object.fromEntries(Object.entries(this).filter(([name]) => name !== "key" && name !== "toJSON"));
}

const HIDES_KEY = { toJSON: withoutKey, [Symbol.for("nodejs.util.inspect.custom")]: withoutKey };

/**
 * The target that `host[:wire][/model]` names. Without a model, the client's own is sent. Throws a `TypeError` that
 * names the cure for an unknown host, or for a key or a setting that is missing.
 */
export function targetOf(
  name: string,
  { env = globalThis.process?.env ?? {}, clientWire }: TargetOptions = {},
): HostTarget {
  if (typeof name !== "string")
    throw new TypeError(`A target's name must be a string such as "openai/gpt-5.2", got ${typeof name}`);
  // The address is not quoted, since it may hold a password.
  if (/^\s*https?:\/\//i.test(name))
    throw new TypeError('A target is a name, not a URL. Set CUSTOM_BASE_URL to the URL, and name "custom/MODEL"');
  const [, label = "", named, model] = /^([^:/]*)(?::([^/]*))?(?:\/(.+)?)?$/s.exec(name.trim()) ?? [];
  const record =
    NAMED.find((each) => each.name === label.toLowerCase()) ??
    refuse(
      "host",
      label,
      hosts.map((host) => host.name),
    );
  if (named !== undefined && !Object.hasOwn(WIRES, named)) refuse("wire", named, Object.keys(WIRES));
  return resolve(record, named as Wire | undefined, model, clientWire, env);
}

function resolve(
  record: Named,
  named: Wire | undefined,
  model: string | undefined,
  clientWire: Wire | undefined,
  env: Env,
): HostTarget {
  const { name: provider } = record;
  const wire = named ?? wireFor(record, model, clientWire);
  const address: Address = { ...record.address, ...record.wires[wire]?.address };
  const baseUrls = [`${provider.toUpperCase()}_BASE_URL`, ...(address.baseUrls ?? [])];
  const given = lookUp(baseUrls, env);
  if (!given && !address.origin) throw new TypeError(`${provider} needs its server's address. Set ${anyOf(baseUrls)}`);
  const prefixes = [wire, ...wiresOf(record).map(([each]) => each)].map(
    (each) => profileOf(each, provider, model).pathPrefix,
  );
  const base = given && splitBaseUrl(given, address, prefixes);
  // A base with a version's path of its own is the address of one API, which is taken to be the host's main one.
  if (base?.isWhole && !named && clientWire) return resolve(record, undefined, model, undefined, env);

  const { key, isToken } = keyOf(provider, address, env);
  const setting: Setting = (variables, fallback) => {
    const [variable, value = fallback] = lookUp(variables, env) ?? [];
    if (value === undefined)
      throw new TypeError(
        `${provider} needs a setting. Set ${anyOf(variables)}, or give its address in ${anyOf(baseUrls)}`,
      );
    // It goes into a host name.
    if (!/^[a-z\d][\w-]*$/i.test(value))
      throw new TypeError(`${variable} must be a plain name of letters, digits and dashes`);
    return value;
  };
  const {
    origin = base?.origin ?? address.origin,
    project,
    location,
  } = address.locate?.(setting, { hasToken: isToken, base: base?.url }) ?? {};
  const host = base?.isWhole ? { pathPrefix: "" } : undefined;
  const keyHeader = isToken ? "authorization" : undefined;
  return { ...compact({ wire, provider, model, origin, project, location, host, keyHeader, key }), ...HIDES_KEY };
}
