// A short benchmark. Plain JavaScript checks each result, so that a wrong answer cannot pass for a fast one.
import type { Matrix, Tilemat } from "tilemat";
import type { Measurement } from "./protocol.js";

type Real = "float32" | "float64";

/** Work on two random n×n matrices. */
export interface Workload {
  name: string;
  type: Real;
  flops(n: number): number;
  run(tm: Tilemat, a: Matrix<Real>, b: Matrix<Real>): Matrix | Promise<Matrix>;
  /** Returns the largest relative error in a sample of the result. All arrays are row-major. */
  error(n: number, a: ArrayLike<number>, b: ArrayLike<number>, result: ArrayLike<number>): number;
}

const epsilon = { float32: 2 ** -23, float64: 2 ** -52 };
const sizes = { least: 64, most: 2048 };
/** Work that takes longer is not tried at twice the size. */
const quickMilliseconds = 30;
/** The timed repeats take at least this long together. */
const timedMilliseconds = 150;

const at = (values: ArrayLike<number>, index: number) => values[index] ?? NaN;

/** Checks c = a·b at one element of each row, against the size of the terms. NaN spreads to the result. */
function productError(n: number, a: ArrayLike<number>, b: ArrayLike<number>, c: ArrayLike<number>): number {
  let worst = 0;
  for (let i = 0; i < n; i++) {
    const j = (37 * i) % n;
    let [sum, size] = [0, 0];
    for (let k = 0; k < n; k++) {
      const term = at(a, i * n + k) * at(b, k * n + j);
      sum += term;
      size += Math.abs(term);
    }
    worst = Math.max(worst, Math.abs(at(c, i * n + j) - sum) / size);
  }
  return worst;
}

/** Checks one frequency of each row against the sum that defines it. The spectrum is interleaved. */
function transformError(n: number, a: ArrayLike<number>, _: unknown, spectrum: ArrayLike<number>): number {
  let worst = 0;
  for (let i = 0; i < n; i++) {
    const k = (37 * i) % n;
    let [re, im, size] = [at(spectrum, 2 * (i * n + k)), at(spectrum, 2 * (i * n + k) + 1), 0];
    for (let j = 0; j < n; j++) {
      const [x, angle] = [at(a, i * n + j), (-2 * Math.PI * ((j * k) % n)) / n];
      re -= x * Math.cos(angle);
      im -= x * Math.sin(angle);
      size += Math.abs(x);
    }
    worst = Math.max(worst, Math.hypot(re, im) / size);
  }
  return worst;
}

function product(type: Real): Workload {
  return { name: `product, ${type}`, type, flops: (n) => 2 * n ** 3, run: (_, a, b) => a.matMul(b), error: productError };
}

export const workloads: Workload[] = [
  product("float32"),
  product("float64"),
  {
    name: "solve, float32",
    type: "float32",
    // LU, and the substitutions for n right-hand sides.
    flops: (n) => (2 / 3) * n ** 3 + 2 * n ** 3,
    run: (tm, a, b) => tm.linalg.solve(a, b),
    error: (n, a, b, x) => productError(n, a, x, b),
  },
  {
    name: "FFT of rows, float32",
    type: "float32",
    // The usual count for a transform of real data.
    flops: (n) => n * 2.5 * n * Math.log2(n),
    run: (tm, a) => tm.fft.fft(a, "perRow"),
    error: transformError,
  },
];

/** Measures work at growing sizes, and returns the last measurement: the largest, or the first that is wrong. */
export async function measure(tm: Tilemat, workload: Workload): Promise<Measurement> {
  for (let n = sizes.least; ; n *= 2) {
    const { type } = workload;
    const [a, b] = [tm.randomUniform(n, n, 1, { type }), tm.randomUniform(n, n, 2, { type })];
    const run = () => workload.run(tm, a, b);
    const result = await run();
    const error = workload.error(n, await a.data(), await b.data(), await result.data());
    const correct = error <= n * epsilon[type];
    result.dispose();

    // One run alone may meet a pause that is not the device's.
    let milliseconds = Math.min(await timeWarm(tm, run, 1), await timeWarm(tm, run, 1));
    const last = !correct || n === sizes.most || milliseconds > quickMilliseconds;
    for (let count = 2; last && (milliseconds * count) / 2 < timedMilliseconds; count *= 2) milliseconds = await timeWarm(tm, run, count);
    a.dispose();
    b.dispose();
    if (last) return { work: workload.name, n, milliseconds, gflops: workload.flops(n) / milliseconds / 1e6, error, correct };
  }
}

/**
 * Returns the mean time of some runs, to the end of the device's work. A general kernel
 * stands in while a faster one compiles, so only a time with no compiling in it counts.
 */
async function timeWarm(tm: Tilemat, run: () => Matrix | Promise<Matrix>, count: number): Promise<number> {
  for (;;) {
    while (tm.profile().compiling > 0) await new Promise((resolve) => setTimeout(resolve, 10));
    const { compilations } = tm.profile();
    const start = performance.now();
    for (let i = 0; i < count; i++) (await run()).dispose();
    await tm.wait();
    const elapsed = performance.now() - start;
    if (tm.profile().compilations === compilations) return elapsed / count;
  }
}
