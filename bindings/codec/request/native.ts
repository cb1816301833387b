// The members of a request that the model does not name.
import type { ModelRequest } from "../../model/request.js";
import { RequestError } from "../../model/request-error.js";
import { isObject, type JsonObject, setMember } from "../../util/json.js";
import { isGiven } from "../fields.js";
import type { TurnContext } from "./context.js";

/** Members that group settings, so that a report names the setting and not the group. */
const GROUPS = ["generationConfig", "toolConfig", "output_config", "thinking", "reasoning", "text"];

/** For any wire but their own: refuses state that only their provider holds, and reports the rest as dropped. */
export function dropNative({ wire, members, pinned }: NonNullable<ModelRequest["native"]>, context: TurnContext): void {
  if (pinned) throw new RequestError(pinned);
  for (const name of Object.keys(members)) {
    const value = members[name];
    if (!isGiven(value)) continue;
    const names =
      GROUPS.includes(name) && isObject(value) ? Object.keys(value).map((inner) => `${name}.${inner}`) : [name];
    for (const each of names) context.report("dropped", "setting", `The member ${each} goes only to ${wire}`);
  }
}

/** Lays `members` over `body`. Objects merge, and `null` takes a member out. */
export function withNative<Body extends object>(body: Body, members: JsonObject | undefined): Body {
  if (!members) return body;
  const merged = { ...body } as JsonObject;
  for (const [name, value] of Object.entries(members)) {
    const own = Object.hasOwn(merged, name) ? merged[name] : undefined;
    if (value === null) delete merged[name];
    else
      setMember(
        merged,
        name,
        isObject(own) && isObject(value) && GROUPS.includes(name) ? withNative(own, value) : value,
      );
  }
  return merged as Body;
}
