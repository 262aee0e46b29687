// The benchmark's worker for the libraries in JavaScript; bench/worker.go has the
// protocol. `make bench-kit` bundles it, so that it runs without npm:
//
//	node worker.cjs LIBRARY FOLDER
//
// Each library is an object of this shape:
//
//	about                     its version and its device
//	upload(data, rows, cols)  returns a matrix, and free(matrix) ends it
//	ways(case, inputs)        returns calls by name; each returns a matrix, or a promise of one
//	wait(matrix)              resolves when the device has computed it
//	read(matrix, positions)   resolves to those elements
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { installNavigator, installWorker } from "./browser-globals.js";

const [, script, name, folder] = process.argv;
const kit = dirname(script);

// The peers look for the browser's globals as they load, so they are imported late.
const openers = {
  wasm: async () => (await import("./tilemat.js")).openTilemat("webgpu", kit),
  "wasm-cpu": async () => (await import("./tilemat.js")).openTilemat("cpu", kit),
  tfjs: async () => (await import("./tfjs.js")).openWebGPU(),
  "tfjs-wasm": async () => (await import("./tfjs.js")).openWasm(kit),
  jax: async () => (await import("./jax.js")).openJax("webgpu"),
  "jax-wasm": async () => (await import("./jax.js")).openJax("wasm"),
  "ml-matrix": async () => (await import("./ml-matrix.js")).library,
};

function values({ rows, cols, offset }, cycleName, type) {
  const Elements = type === "float64" ? Float64Array : Float32Array;
  const cycle = new Elements(new Float64Array(new Uint8Array(readFileSync(join(folder, cycleName))).buffer));
  const data = new Elements(rows * cols);
  for (let p = 0; p < data.length; ) {
    const from = (offset + p) % cycle.length;
    const piece = cycle.subarray(from, from + data.length - p);
    data.set(piece, p);
    p += piece.length;
  }
  return data;
}

function methodsOf(library) {
  let inputs = [];
  let ways, result;
  const keep = (next) => {
    if (result && result !== next) library.free(result);
    result = next;
  };
  return {
    async prepare(request) {
      keep(undefined);
      if (!request.keep) {
        for (const m of inputs.splice(0)) library.free(m);
        inputs = request.case.inputs.map((input, i) => library.upload(values(input, request.cycles[i], request.case.type), input.rows, input.cols));
      }
      ways = library.ways(request.case, inputs);
      for (const m of inputs) await library.wait(m);
      return { ways: Object.keys(ways) };
    },
    async run({ way, count }) {
      const call = ways[way];
      const start = performance.now();
      for (let i = 0; i < count; i++) {
        const next = call();
        keep(next instanceof Promise ? await next : next);
      }
      await library.wait(result);
      return { seconds: (performance.now() - start) / 1000 };
    },
    async read({ positions }) {
      const elements = Array.from(await library.read(result, positions));
      if (!elements.every(Number.isFinite)) throw new Error("wrong result: it is not finite");
      return { values: elements };
    },
  };
}

async function reply(answer) {
  const message = await answer().catch((error) => ({ error: String(error).split("\n")[0] }));
  console.log(JSON.stringify(message));
}

async function main() {
  let methods;
  await reply(async () => {
    const adapter = await installNavigator(["wasm", "tfjs", "jax"].includes(name));
    if (name === "jax-wasm") installWorker();
    const library = await openers[name]();
    methods = methodsOf(library);
    return { about: `${library.about}, in Node ${process.versions.node}${adapter ? `, through Dawn on ${adapter}` : ""}` };
  });
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    await reply(() => methods[request.do](request));
  }
  process.exit(0); // Dawn keeps the event loop alive
}

void main();
