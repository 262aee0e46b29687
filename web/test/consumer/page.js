// A page's script, for the bundlers that also bundle a worker by its URL.
import { compute } from "./compute.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const fromWorker = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
globalThis.results = Promise.all([compute({ device: "cpu" }), fromWorker]);
