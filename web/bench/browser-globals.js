// What the libraries expect of a browser, in Node.
import { resolveObjectURL } from "node:buffer";
import { availableParallelism } from "node:os";
import { Worker as Thread } from "node:worker_threads";
import { dawn } from "../test/dawn.js";

/** Defines navigator, with Dawn at its default settings if `withGPU`. Resolves to the adapter's name. */
export async function installNavigator(withGPU) {
  const gpu = withGPU ? await dawn() : undefined;
  const navigator = { gpu, userAgent: "", hardwareConcurrency: availableParallelism() };
  Object.defineProperty(globalThis, "navigator", { value: navigator });
  if (!gpu) return undefined;
  Object.assign(globalThis, (await import("webgpu")).globals);
  const { info } = await gpu.requestAdapter({ powerPreference: "high-performance" });
  return `${info.device} (${info.description})`;
}

/** Defines as much of Worker as jax-js needs to compute on every core. */
export function installWorker() {
  const prelude = `
    const { parentPort } = require("node:worker_threads");
    const self = {}, postMessage = (data) => parentPort.postMessage(data);
    parentPort.on("message", (data) => self.onmessage({ data }));`;
  globalThis.Worker = class {
    #thread;

    constructor(url) {
      this.#thread = resolveObjectURL(url)
        .text()
        .then((source) =>
          new Thread(prelude + source, { eval: true })
            .on("message", (data) => this.onmessage?.({ data }))
            .on("error", (error) => this.onerror?.(error)),
        );
    }

    postMessage(data) {
      void this.#thread.then((thread) => thread.postMessage(data));
    }
  };
}
