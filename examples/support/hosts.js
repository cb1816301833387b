import { targetOf } from "deltafold/hosts";
import { scriptedProvider } from "./scripted-provider.js";

/** A target whose host is played by a server on loopback that follows the script, so that an example needs no key. */
export async function scriptedTarget(host, script) {
  const prefix = host.toUpperCase();
  const env = { [`${prefix}_BASE_URL`]: await scriptedProvider(script), [`${prefix}_API_KEY`]: "none" };
  return targetOf(`${host}/demo-1`, { env });
}
