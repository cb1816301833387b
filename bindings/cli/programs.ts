// How a program is pointed at a gateway, with nothing but its environment and its flags.
import { hosts } from "../hosts/index.js";

type Env = Record<string, string | undefined>;

export interface Gateway {
  url: string;
  token: string;
  /** The model that every request goes to, if the routes name only one. */
  model: string | undefined;
}

const KEY_VARIABLES = hosts.flatMap(({ keyVariables }) => keyVariables);
/** Each of these sends a program to a cloud or to an account, whatever its base URL. */
const DETOURS = /^(CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY)|OAUTH_TOKEN)|GOOGLE_GENAI_USE_(VERTEXAI|GCA))$/;
/** A shorter key is a dummy, and may be any other variable's value too. */
const REAL_KEY_LENGTH = 16;
const LAUNCHERS = ["npx", "bunx", "pnpx"];

/** The vendors' SDKs read these. */
function sdkVariables({ url, token }: Gateway): Env {
  return {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: token,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: token,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: token,
  };
}

function codexFlags({ url, model }: Gateway): string[] {
  const provider = `{name="deltafold",base_url="${url}/v1",env_key="OPENAI_API_KEY",wire_api="responses"}`;
  const settings = ['model_provider="deltafold"', `model_providers.deltafold=${provider}`];
  // Codex chooses its tools by the model's name, and those for its default model suit no other.
  if (model) settings.push(`model=${JSON.stringify(model)}`);
  return settings.flatMap((setting) => ["-c", setting]);
}

function setUp(name: string, gateway: Gateway): { env?: Env; flags?: string[] } {
  const { model, token } = gateway;
  switch (name) {
    case "claude":
    case "claude-code":
      // It would ask whether to trust an API key, and store the answer.
      return { env: { ANTHROPIC_API_KEY: undefined, ANTHROPIC_AUTH_TOKEN: token } };
    case "codex":
      return { flags: codexFlags(gateway) };
    case "gemini":
    case "gemini-cli":
      // The first outranks the way of signing in that its settings name. Without the second, it asks a model which
      // model to use before every turn.
      return { env: { GEMINI_CLI_AUTH_OVERRIDE: "gemini-api-key", ...(model && { GEMINI_MODEL: model }) } };
    default:
      return {};
  }
}

function withoutKeys(env: Env): Env {
  const keys = KEY_VARIABLES.map((name) => env[name]?.trim() ?? "").filter((key) => key.length >= REAL_KEY_LENGTH);
  const isKept = ([name, value = ""]: [string, string | undefined]): boolean =>
    !KEY_VARIABLES.includes(name) && !DETOURS.test(name) && !keys.some((key) => value.includes(key));
  return Object.fromEntries(Object.entries(env).filter(isKept));
}

/** A proxy cannot reach this machine's loopback. */
function proxyExceptions(env: Env): Env {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {};
  const given = env.no_proxy || env.NO_PROXY;
  const list = given === "*" ? given : [given, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: list, no_proxy: list };
}

/** `claude` for `/usr/bin/claude`, and `codex` for `@openai/codex@latest`. */
function nameOf(path: string): string {
  return /([^\\/@.]*)(\.\w+|@[^\\/]*)?$/.exec(path)?.[1] ?? "";
}

export function pointedAt(gateway: Gateway, command: readonly string[], env: Env): { command: string[]; env: Env } {
  const isLaunched = LAUNCHERS.includes(nameOf(command[0] ?? ""));
  const at = isLaunched ? command.findIndex((word, index) => index > 0 && !word.startsWith("-")) : 0;
  const { env: own, flags = [] } = setUp(nameOf(command[at] ?? ""), gateway);
  return {
    command: command.toSpliced(at + 1, 0, ...flags),
    env: { ...withoutKeys(env), ...proxyExceptions(env), ...sdkVariables(gateway), ...own },
  };
}
