// The flags that `serve` and `run` share.
import type { GatewayOptions } from "../server/options.js";

export const GATEWAY_FLAGS = {
  to: { type: "string", multiple: true },
  route: { type: "string", multiple: true },
  "idle-timeout": { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

export const GATEWAY_HELP = `  --to <target>               host[:wire][/model], for any model; repeat it to fail over
  --route <pattern>=<target>  for the models that match, where * is a wildcard
  --idle-timeout <seconds>    how long an upstream may stay silent (default: 300)`;

export function integerFlag(name: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${name} takes a whole number from ${least} to ${most}, not ${JSON.stringify(text)}`);
}

export function gatewayOptions(flags: { to?: string[]; route?: string[]; "idle-timeout"?: string }): GatewayOptions {
  const { to = [], route = [], "idle-timeout": idle } = flags;
  const routes = new Map<string, string[]>();
  for (const text of [...to.map((target) => `*=${target}`), ...route]) {
    const [, pattern, target] = /^\s*([^=]*[^=\s])\s*=(.*)$/s.exec(text) ?? [];
    if (!pattern || target === undefined) {
      throw new Error(
        `--route takes PATTERN=TARGET, such as 'claude-haiku*=ollama/qwen3', not ${JSON.stringify(text)}`,
      );
    }
    routes.set(pattern, [...(routes.get(pattern) ?? []), target]);
  }
  if (routes.size === 0) throw new Error("Give a target, such as --to ollama/qwen3. `deltafold hosts` lists the hosts");
  const idleMs = idle === undefined ? undefined : 1000 * integerFlag("idle-timeout", idle, 1, 86_400);
  return { routes: Object.fromEntries(routes), limits: { idleMs } };
}
