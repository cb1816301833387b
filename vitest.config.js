import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const MODULES = { "deltafold:wasm": "build/engine.wasm", "deltafold:request-wasm": "build/request.wasm" };

export default defineConfig({
  define: { WITH_ADDRESSES: "true" },
  plugins: [
    {
      name: "wasm",
      resolveId: (id) => (Object.hasOwn(MODULES, id) ? `\0${id}` : undefined),
      load: (id) =>
        id.startsWith("\0deltafold:")
          ? `export default ${JSON.stringify(readFileSync(MODULES[id.slice(1)], "latin1"))}`
          : undefined,
    },
  ],
  test: { include: ["test/**/*.test.js"], exclude: ["test/agents/**", "test/runtimes/**"], testTimeout: 120_000 },
});
