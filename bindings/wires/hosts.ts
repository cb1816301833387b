import type { HostProfile } from "../model/host-profile.js";
import type { Wire } from "../model/wire.js";
import { DEFAULTS, ROWS, type Row } from "./host-rows.js";

const GENERATIONS = {
  claude: /claude-(?:[a-z]+-)?(\d\d?)(?!\d)(?:[-.](\d)(?!\d))?/,
  gpt: /^gpt-(\d)(?:\.(\d))?(?!\d)/,
  gemini: /gemini-(\d+)(?:\.(\d+))?/,
};

function matches(row: Row, wire: Wire, label: string, model: string): boolean {
  if (row.wire?.test(wire) === false || row.provider?.test(label) === false) return false;
  if (row.model?.test(model) === false) return false;
  if (!row.from) return true;
  const [, major, minor = 0] = GENERATIONS[row.from[0]].exec(model) ?? [];
  return Number(`${major}.${minor}`) >= row.from[1];
}

/** Clients choose model names, so both the number of remembered profiles and the part of a name that counts are capped. */
const MAX_PROFILES = 256;
const MAX_NAME = 256;
const profiles = new Map<string, HostProfile>();

/** The profile is shared: do not change it. */
export function hostProfile(wire: Wire, provider = "", name = ""): HostProfile {
  const model = name.slice(0, MAX_NAME);
  const key = `${wire}\n${provider}\n${model}`;
  const known = profiles.get(key);
  if (known) return known;
  const label = provider.toLowerCase().replace(/[^a-z0-9]/g, "");
  const profile = { ...DEFAULTS };
  for (const row of ROWS) if (matches(row, wire, label, model)) Object.assign(profile, row.set);
  if (profiles.size >= MAX_PROFILES) profiles.clear();
  if (name === model) profiles.set(key, profile);
  return profile;
}
