import { RequestError, writeRequest } from "../../bindings/request/index.js";

export const hello = { role: "user", text: "Hi" };
export const search = { type: "function", name: "search", parameters: { type: "object", properties: {} } };

/** Writes a short request with `members` in it, and no cache marks of ours. */
export function write(members, wire, model, more) {
  return writeRequest({ turns: [hello], ...members }, { wire, model, cache: false, ...more });
}

/** The status and message of the `RequestError` that `work` throws. */
export function refusalOf(work) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return `${error.status} ${error.message}`;
  }
  return "not refused";
}

export const messagesOf = ({ changes }) => changes.map(({ message }) => message);
