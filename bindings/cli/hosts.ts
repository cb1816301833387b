// `deltafold hosts`: the hosts, and whose keys are set.
import { parseArgs } from "node:util";
import { type Host, hosts, targetOf } from "../hosts/index.js";
import { messageOf } from "../model/stream-error.js";
import { table } from "./log.js";

const HELP = `Usage: deltafold hosts

Lists the hosts that a target can name, and whose keys are set. No key is shown.
`;

function rowOf({ name, keyVariables, isKeyOptional }: Host): string[] {
  const variable = keyVariables.find((each) => process.env[each]?.trim());
  const key = variable ? `${variable} is set` : isKeyOptional ? "optional" : `needs ${keyVariables[0]}`;
  try {
    return [name, "yes", key, targetOf(name).origin];
  } catch (error) {
    return [name, "no", key, variable || isKeyOptional ? messageOf(error) : ""];
  }
}

export async function listHosts(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { help: { type: "boolean", short: "h" } } });
  process.stdout.write(values.help ? HELP : table([["host", "ready", "key", "address"], ...hosts.map(rowOf)]));
  return 0;
}
