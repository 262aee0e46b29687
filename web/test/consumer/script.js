// A page's script and its worker's alike, for a bundler that leaves workers alone.
import { compute } from "./compute.js";

globalThis.results = compute({ device: "cpu" }).catch((error) => `${error.name} ${error.code} ${error.message}`);
if (!globalThis.document) globalThis.results.then(postMessage);
