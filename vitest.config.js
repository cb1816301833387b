import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const WASM = "deltafold:wasm";

export default defineConfig({
  plugins: [
    {
      name: "wasm",
      resolveId: (id) => (id === WASM ? `\0${WASM}` : undefined),
      load: (id) =>
        id === `\0${WASM}` ? `export default "${readFileSync("build/engine.wasm", "base64")}"` : undefined,
    },
  ],
  test: { include: ["test/**/*.test.js"], exclude: ["test/agents/**", "test/runtimes/**"], testTimeout: 120_000 },
});
