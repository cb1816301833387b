// The members of a body that the neutral request does not name: the client's own, and those that a host needs or refuses.
import { isGiven, object, string } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import type { NeutralRequest } from "../../codec/request/neutral.js";
import { asRead, isEqual, keyIn } from "../../codec/request/source.js";
import { isObject, type JsonObject, type JsonValue, setMember } from "../../util/json.js";
import type { Context } from "./context.js";
import { haveOneVendor } from "./input.js";

/** Members that group settings, so that they are merged, and a report names the setting and not the group. */
const GROUPS = [
  "generationConfig",
  "toolConfig",
  "output_config",
  "thinking",
  "reasoning",
  "text",
  "options",
  "chat_template_kwargs",
  "additionalModelRequestFields",
];
/** Chat's own switches for reasoning, which the reader has understood. */
const SWITCHES = ["thinking.type", "enable_thinking", "thinking_budget", "chat_template_kwargs.enable_thinking"];

/** Lays `members` over `body`. Groups merge, and `null` takes a member out. It is `body` itself if nothing changes. */
export function withMembers(body: JsonObject, members: JsonObject): JsonObject {
  let merged = body;
  for (const [name, given] of Object.entries(members)) {
    const key = keyIn(body, name);
    const own = Object.hasOwn(body, key) ? body[key] : undefined;
    const value =
      isObject(own) && isObject(given) && GROUPS.includes(name) ? withMembers(own, given) : (given ?? undefined);
    if (isEqual(own, value)) continue;
    if (merged === body) merged = { ...body };
    if (value === undefined) delete merged[key];
    else setMember(merged, key, value);
  }
  return merged;
}

/** A client may have meant its value for a compatible host, which has other tiers and longer keys. */
function isCommonValue(name: string, value: JsonValue): boolean {
  if (name === "service_tier") return /^(auto|default|flex|scale|priority)$/.test(string(value));
  return name !== "prompt_cache_key" || string(value).length <= 64;
}

/** Of another wire's members, those that the target has too. The rest are reported. */
function sharedMembers({ native, reasoning }: NeutralRequest, context: Context): JsonObject | undefined {
  const { profile, fitting } = context;
  if (!native) return undefined;
  let shared: JsonObject | undefined;
  for (const name in native.members) {
    const value = native.members[name];
    const entries =
      GROUPS.includes(name) && isObject(value)
        ? Object.entries(value).map(([inner, each]) => [`${name}.${inner}`, each] as const)
        : [[name, value] as const];
    for (const [path, each] of entries) {
      if (!isGiven(each) || (reasoning && SWITCHES.includes(path))) continue;
      // One wire of a vendor may have in a group what another has at the top.
      const leaf = path.slice(path.indexOf(".") + 1);
      const own =
        haveOneVendor(native.wire, fitting.wire) &&
        profile.sharedMembers.find((known) => known.slice(known.indexOf(".") + 1) === leaf);
      if (own && isCommonValue(leaf, each))
        shared = withMembers(
          shared ?? {},
          own === leaf ? { [own]: each } : { [own.slice(0, own.indexOf("."))]: { [leaf]: each } },
        );
      else context.report("dropped", "setting", `The member ${quoted(path)} goes only to ${native.wire}`);
    }
  }
  return shared;
}

/** The request's own members that are to be laid over the written body. A source has all but those that were edited. */
export function ownMembers(request: NeutralRequest, context: Context): JsonObject | undefined {
  const { fitting } = context;
  const members = request.native?.members;
  if (context.keepsSources) {
    const read = asRead(request).native?.members;
    if (members === read) return undefined;
    return Object.fromEntries(Object.entries(object(members)).filter(([name, value]) => value !== read?.[name]));
  }
  if (fitting.isAtHome) return members;
  if (request.native?.pinned) throw fitting.error(request.native.pinned);
  return sharedMembers(request, context);
}

interface PathTree extends Map<string, PathTree | string> {}
const trees = new WeakMap<readonly string[], PathTree>();

/** The paths as a tree, with each whole path at its end. */
function treeOf(paths: readonly string[]): PathTree {
  let root = trees.get(paths);
  if (root) return root;
  root = new Map();
  for (const path of paths) {
    const steps = path.split(".");
    let node: PathTree | string = root;
    for (const [depth, step] of steps.entries()) {
      if (typeof node === "string") break;
      const next: PathTree | string = depth === steps.length - 1 ? path : (node.get(step) ?? new Map());
      node.set(step, next);
      node = next;
    }
  }
  trees.set(paths, root);
  return root;
}

function pruned(value: JsonValue, tree: PathTree, found: Set<string>): JsonValue {
  if (Array.isArray(value)) {
    const elements = value.map((element) => pruned(element, tree, found));
    return elements.some((element, index) => element !== value[index]) ? elements : value;
  }
  if (!isObject(value)) return value;
  let kept = value;
  for (const key in value) {
    const branch = tree.get(key);
    const own = value[key];
    if (branch === undefined || own === undefined) continue;
    const member = typeof branch === "string" ? undefined : pruned(own, branch, found);
    if (member === own) continue;
    if (kept === value) kept = { ...value };
    if (typeof branch === "string") found.add(branch);
    if (member === undefined) delete kept[key];
    else kept[key] = member;
  }
  return kept;
}

/** The written body with the members that the host needs, and without those that it refuses. */
export function fitBody(written: JsonObject, mayHaveRefused: boolean, context: Context): JsonObject {
  const { members, refusedMembers } = context.profile;
  let body = written;
  if (members) {
    for (const name in members) {
      const isReplaced =
        members[name] !== null && body[name] != null && !isObject(body[name]) && !isEqual(body[name], members[name]);
      if (isReplaced)
        context.report("rewritten", "setting", `${name} is ${JSON.stringify(members[name])}, as the host needs`);
    }
    body = withMembers(body, members);
  }
  if (refusedMembers.length === 0 || !mayHaveRefused) return body;
  const found = new Set<string>();
  body = pruned(body, treeOf(refusedMembers), found) as JsonObject;
  for (const path of found) context.report("dropped", "setting", `${path} is not sent: the host has no such member`);
  return body;
}
