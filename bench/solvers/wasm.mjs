// Times the wasm build beside jax-js, in float32 on one Dawn, and prints the
// columns that main.go describes. It needs `make build` and `make deps`.
//
//   node bench/solvers/wasm.mjs solve:1024 cholesky:1024 eighValues:256
import { createRequire } from "node:module";
import { open } from "../../web/dist/index.js";

const require = createRequire(new URL("../../web/", import.meta.url));
const { create, globals } = await import(require.resolve("webgpu"));
const gpu = create([]);
Object.assign(globalThis, globals);
Object.defineProperty(globalThis, "navigator", { value: { gpu, userAgent: "", hardwareConcurrency: 1 } });
const jax = require("@jax-js/jax");
await jax.init("webgpu");
jax.defaultDevice("webgpu");
const np = jax.numpy;
const tm = await open({ device: "webgpu", gpu });
const host = await open({ device: "cpu" });

const threshold = 30;
const wide = (rows, cols, data) => host.fromData(rows, cols, Float64Array.from(data));
const norm = (m) => m.norm("oneNorm").item();

/** Each case has its call in both libraries, and the relative error of a result, found in float64. */
const cases = {
  solve: {
    tilemat: (a, b) => tm.linalg.solve(a, b),
    jax: (a, b) => np.linalg.solve(a, b),
    async error(a, b, data) {
      const x = wide(a.rows, 1, data);
      return (await norm(a.matMul(x).sub(b))) / (await norm(a)) / (await norm(x));
    },
  },
  cholesky: {
    // The promise resolves once the device has finished, as it reports a failure.
    tilemat: (a) => tm.linalg.cholesky(a),
    jax: (a, b) => (b.dispose(), np.linalg.cholesky(a, { symmetrizeInput: false })),
    async error(a, _, data) {
      const l = wide(a.rows, a.rows, data);
      return (await norm(l.matMul(l.t()).sub(a))) / (await norm(a));
    },
  },
  eighValues: {
    tilemat: (a) => tm.linalg.eighValues(a),
    jax: (a, b) => (b.dispose(), np.linalg.eigvalsh(a, { symmetrizeInput: false })),
    async error(a, _, data) {
      const difference = wide(a.rows, 1, data).sub(await host.linalg.eighValues(a));
      return (await norm(difference.t())) / (await norm(a));
    },
  },
};

/** Times a call up to the end of a wait for the device. */
async function measure(call, wait, error) {
  const times = [];
  let result;
  // The engine optimizes wasm and JavaScript only after some calls.
  const later = () => times.slice(1).reduce((sum, time) => sum + time, 0);
  while (times.length < 3 || (times.length < 200 && later() < 1500)) {
    result?.dispose();
    const start = performance.now();
    result = await call();
    await wait(result);
    times.push(performance.now() - start);
  }
  return { first: times[0], best: Math.min(...times.slice(1)), residual: await error(await ((await result.factor?.()) ?? result).data()) };
}

for (const argument of process.argv.slice(2)) {
  const [name, size] = argument.split(":");
  const [trial, n] = [cases[name], Number(size)];
  if (!trial || !(n > 0)) throw new Error(`${argument} is not a case and a size, such as solve:1024`);
  let a = tm.randomNormal(n, n, 1);
  if (name !== "solve") a = a.add(a.t());
  if (name === "cholesky") a = a.add(tm.identity(n).scale(n + 10));
  const b = tm.randomNormal(n, 1, 2);
  const [aData, bData] = [await a.data(), await b.data()];
  const error = async (data) => (await trial.error(wide(n, n, aData), wide(n, 1, bData), data)) / (n * 2 ** -23);

  const ours = await measure(() => trial.tilemat(a, b), (m) => m.wait?.(), error);
  const [jaxA, jaxB] = [np.array(aData).reshape([n, n]), np.array(bData).reshape([n, 1])];
  const theirs = [];
  // Its jit fails on a solve.
  for (const f of name === "solve" ? [trial.jax] : [trial.jax, jax.jit(trial.jax)]) {
    theirs.push(await measure(() => f(jaxA.ref, jaxB.ref), (m) => np.ravel(m.ref).slice(0).data(), error));
  }
  theirs.sort((x, y) => x.best - y.best);
  for (const [library, { first, best, residual }] of [["tilemat", ours], ["jax-js", theirs[0]]]) {
    console.log([library, "wasm", "float32", name, n, first.toFixed(1), best.toFixed(2), residual.toPrecision(2)].join("\t"));
    if (!(residual < threshold)) throw new Error(`${library} gave a wrong result for ${name}`);
  }
}
process.exit(0); // Dawn keeps the event loop alive
