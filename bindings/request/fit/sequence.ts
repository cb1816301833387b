// The rules on which message may stand where.
import { isInstruction, type Message, type Part, textPart } from "../../codec/request/neutral.js";
import type { Profile } from "../../hosts/profile.js";
import { carry } from "../../util/text.js";
import type { Context } from "./context.js";

/** The assistant's reply that parts a result from a user message, for hosts that want one. */
const ACKNOWLEDGEMENT = "OK.";

export function spoken(role: Message["role"], text: string): Message {
  return { role, parts: [textPart(text)], turn: undefined };
}

/** A part that is to join another message than the one that it was read from. */
export function detached<Some extends Part>(part: Some): Some {
  return part.container ? { ...part, container: undefined } : part;
}

/** Instructions in the user's voice. A block that is not text or media has no meaning there. */
function asUser(message: Message, why: string, context: Context): Message {
  context.report("rewritten", "turn", `${why}, so it goes as the user's text`);
  const parts = message.parts.flatMap((part): Part | [] => {
    if (part.type === "text")
      return { ...part, text: `<system>\n${carry(part.text)}\n</system>`, container: undefined };
    return part.type === "media" ? detached(part) : [];
  });
  return { role: "user", parts, turn: message.turn };
}

function sideOf({ role }: Message, { resultForm }: Profile): Message["role"] {
  return role === "tool" && resultForm !== "own" ? "user" : role;
}

/** A list of messages as it grows. */
export class Sequence {
  readonly messages: Message[] = [];
  /** Whether anything but instructions has been added. */
  hasBegun = false;
  /** The parts of the last message, if it is one that this list made by joining others. */
  private joined: Part[] | undefined;

  add(given: Message, context: Context): void {
    const { profile } = context;
    const message = isInstruction(given) ? this.fitInstruction(given, context) : given;
    if (message.parts.length === 0) return;
    if (message.role === "user") this.prepareForUser(context);
    const last = profile.alternatesRoles || !this.hasBegun ? this.messages.at(-1) : undefined;
    if (
      last &&
      profile.alternatesRoles &&
      sideOf(last, profile) === sideOf(message, profile) &&
      sideOf(last, profile) !== "tool"
    ) {
      this.join(last, message, "The host wants roles to alternate, so the turn joins the one before", context);
    } else if (last && !this.hasBegun && isInstruction(message) && !profile.lateSystem) {
      this.join(last, message, "The host takes one system message, so the turn joins the one before", context);
    } else {
      this.push(message);
    }
  }

  private push(message: Message): void {
    this.messages.push(message);
    this.joined = undefined;
    this.hasBegun ||= !isInstruction(message);
  }

  private join(last: Message, next: Message, why: string, context: Context): void {
    // Results and the words beside them are one message on this wire already.
    const container = next.parts[0]?.container;
    if (!context.keepsSources || !container || container !== last.parts.at(-1)?.container)
      context.report("rewritten", "turn", why);
    if (!this.joined) {
      this.joined = [...last.parts];
      this.messages[this.messages.length - 1] = { ...last, parts: this.joined };
    }
    const areTexts = this.joined.at(-1)?.type === "text" && next.parts[0]?.type === "text";
    if (areTexts && next.role === "assistant" && context.profile.turnForm === "message")
      this.joined.push(textPart("\n\n"));
    for (const part of next.parts) this.joined.push(container === last.parts.at(-1)?.container ? part : detached(part));
  }

  private fitInstruction(message: Message, context: Context): Message {
    const { profile, keepsSources } = context;
    const { instructionRoles: roles, systemMessages } = profile;
    const last = this.messages.at(-1);
    const isPlaced =
      systemMessages === "anywhere"
        ? profile.lateSystem || !this.hasBegun
        : systemMessages !== "never" && profile.lateSystem;
    // After a tool that the server ran, the assistant is about to speak again.
    const followsAssistant =
      !last || (last.role === "assistant" && !(keepsSources && last.parts.at(-1)?.type === "item"));
    const isRefused =
      !isPlaced ||
      (systemMessages === "before-assistant" && followsAssistant && saysSomething(message)) ||
      (!keepsSources && message.parts.some(({ type }) => type === "media"));
    const role = (keepsSources && roles.find((each) => each === message.role)) || roles[0];
    if (isRefused || !role) return asUser(message, "The target takes no system message here", context);
    if (role === message.role) return message;
    if (keepsSources)
      context.report("rewritten", "turn", `The host takes no ${message.role} message, so it goes as ${role}`);
    return { ...message, role };
  }

  private prepareForUser(context: Context): void {
    const { messages } = this;
    const { profile } = context;
    if (profile.systemMessages === "before-assistant") {
      const start = messages.findLastIndex((message) => !isInstruction(message) || !saysSomething(message)) + 1;
      for (const message of messages.splice(start)) {
        const said = asUser(message, "A system message cannot precede the user's", context);
        if (said.parts.length > 0) this.push(said);
      }
    }
    if (profile.userAfterResult || messages.at(-1)?.role !== "tool") return;
    context.report("filled", "turn", "The host takes no user message straight after a result");
    this.push(spoken("assistant", ACKNOWLEDGEMENT));
  }
}

/** A message that has no blocks and only changes a setting may stand anywhere. */
function saysSomething({ parts }: Message): boolean {
  return parts.some((part) => part.type !== "native" || part.native.members.type !== undefined);
}
