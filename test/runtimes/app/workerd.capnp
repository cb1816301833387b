using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "probe", worker = (
      compatibilityDate = "2025-01-01",
      modules = [
        (name = "worker.js", esModule = embed "workerd/worker.js"),
        (name = "engine.wasm", wasm = embed "workerd/engine.wasm"),
        (name = "request.wasm", wasm = embed "workerd/request.wasm"),
      ],
    )),
    (name = "internet", network = (allow = [])),
  ],
);
