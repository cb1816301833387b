// Packs the package, and installs the tarball into a small app outside the checkout.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { syntheticBody } from "../support/bodies.js";
import { WIRES } from "../support/synthetic.js";

export default function install(project) {
  const app = mkdtempSync(join(tmpdir(), "deltafold-"));
  execFileSync("npm", ["pack", "--silent", "--pack-destination", app]);
  const tarball = join(app, readdirSync(app)[0]);
  cpSync(join(import.meta.dirname, "app"), app, { recursive: true });
  const bodies = WIRES.map((wire) => Buffer.from(syntheticBody(wire)).toString("base64"));
  writeFileSync(join(app, "bodies.js"), `export default ${JSON.stringify(bodies)};`);
  writeFileSync(join(app, "package.json"), '{ "private": true, "type": "module" }');
  execFileSync("npm", ["install", "--silent", "--no-audit", tarball], { cwd: app });
  project.provide("app", app);
  project.provide("tarball", tarball);
  return () => rmSync(app, { recursive: true });
}
