// Where a request goes, and the headers that it needs.
import type { Profile } from "../hosts/profile.js";
import type { Target } from "../model/request.js";
import { RequestError } from "../model/request-error.js";

export interface Address {
  /** From the provider's origin, such as `/v1/messages`. */
  path: string;
  /** The target's `origin` and `path`, if it has an origin. */
  url: string | undefined;
  /** All that the wire needs, with the target's `key` if it has one. */
  headers: Record<string, string>;
}

/** A name as one segment of a path. No name can add a segment, a query or a fragment, or step out of its own. */
function pathSegment(name: string, what: string): string {
  // A URL parser takes `..` for a step up, and `%2E%2E` too.
  if (/^\.{0,2}$/.test(name) || !name.isWellFormed()) {
    throw new RequestError(`${what}: ${JSON.stringify(name.slice(0, 100))} is not a ${what}'s name`);
  }
  return encodeURIComponent(name).replaceAll("%40", "@");
}

function routeOf(template: string, model: string): string {
  // Google's clients may name a model with its collection.
  const [, collection, name = model] =
    (template.startsWith("/models/") && /^(models|tunedModels)\/(.*)$/s.exec(model)) || [];
  const route = collection ? `/${collection}${template.slice("/models".length)}` : template;
  return route.replace("{model}", () => pathSegment(name, "model"));
}

function prefixOf({ project, location = "global", host }: Target, { pathPrefix, projectPrefix }: Profile): string {
  if (!project || !projectPrefix || host?.pathPrefix !== undefined) return pathPrefix;
  return projectPrefix.replace(
    "{project}",
    () => `/projects/${pathSegment(project, "project")}/locations/${pathSegment(location, "location")}`,
  );
}

export function addressOf(target: Target, profile: Profile, model: string, stream: boolean): Address {
  const template = profile.paths[stream ? 1 : 0];
  const path = prefixOf(target, profile) + (template.includes("{") ? routeOf(template, model) : template);
  const headers: Record<string, string> = { "content-type": "application/json", ...profile.headers };
  const { origin, key } = target;
  if (key) {
    // `fetch` would quote a key that it refuses.
    if (typeof key !== "string" || /[^\x20-\x7e]/.test(key))
      throw new TypeError("key must be a string of printable ASCII characters");
    const name = target.keyHeader?.toLowerCase() ?? profile.keyHeader;
    headers[name] = name === "authorization" ? `Bearer ${key}` : key;
  }
  return { path, url: origin && (origin.endsWith("/") ? origin.slice(0, -1) : origin) + path, headers };
}
