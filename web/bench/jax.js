// jax-js, as a library of protocol.js. Its functions consume their arguments, hence each `ref`.
import * as jax from "@jax-js/jax";
import manifest from "../node_modules/@jax-js/jax/package.json" with { type: "json" };

const np = jax.numpy;

const partsOf = ({ real, imag }) => [real, imag];

function formula({ op, m, n, k, batch, transA, transB }) {
  const only = (f) => (a, b) => (b.dispose(), f(a));
  return {
    gemm: (a, b) =>
      batch > 1 ? np.matmul(a.reshape([batch, m, k]), b.reshape([batch, k, n])) : np.matmul(transA ? a.transpose() : a, transB ? b.transpose() : b),
    solve: (a, b) => np.linalg.solve(a, b),
    rowSort: only((a) => np.sort(a)),
    rowArgSort: only((a) => np.argsort(a)),
    rowTop: only((a) => jax.lax.topK(a, k)),
    // These take and give a complex matrix as its two parts.
    rowFFT: (real, imag) => partsOf(np.fft.fft({ real, imag })),
    fft2: (real, imag) => partsOf(np.fft.fft2({ real, imag })),
    cholesky: only((a) => np.linalg.cholesky(a, { symmetrizeInput: false })),
    eighValues: only((a) => np.linalg.eigvalsh(a, { symmetrizeInput: false })),
  }[op];
}

/** Returns the solver for a batch, whose result is a list of outputs. */
function batchFormula({ op, members, n }) {
  const solver = {
    solve: (a, b) => [np.linalg.solve(a, b.ref.reshape([members, n, 1]))],
    inverse: (a) => [np.linalg.inv(a)],
    cholesky: (a) => [np.linalg.cholesky(a, { symmetrizeInput: false })],
    eigh: (a) => np.linalg.eigh(a, { symmetrizeInput: false }),
    svd(a) {
      const [u, s, vt] = np.linalg.svd(a);
      return [s, u, np.matrixTranspose(vt)];
    },
  }[op];
  return (a, b) => {
    const outputs = solver(a.reshape([members, n, n]), b);
    b.dispose();
    return outputs;
  };
}

const outputsOf = (result) => (Array.isArray(result) ? result : [result]);

export async function openJax(device) {
  globalThis.Float16Array ??= class {}; // it only tests for this, which Node has from version 24
  if (!(await jax.init(device)).includes(device)) throw new Error(`its ${device} device does not start`);
  jax.defaultDevice(device);

  // Its work is lazy. On WebGPU, asking for the buffer submits it without a wait.
  async function started(result) {
    for (const array of outputsOf(result)) await (device === "webgpu" ? array.ref.gpuBuffer() : array.blockUntilReady());
    return result;
  }
  // parts holds the real and imaginary parts of a complex input, each contiguous.
  let parts = [];
  return {
    about: `jax-js ${manifest.version}${device === "wasm" ? ` on ${navigator.hardwareConcurrency} threads` : ""}`,
    upload: (data, rows, cols) => np.array(data, { shape: [rows, cols], dtype: data instanceof Float64Array ? np.float64 : np.float32 }),
    free(result) {
      for (const array of outputsOf(result)) array.dispose();
    },
    ways(problem, [a, b]) {
      for (const part of parts) part.dispose();
      parts = problem.type === "complex64" ? [0, 1].map((part) => a.ref.reshape([problem.m, problem.n, 2]).slice([], [], part).mul(1)) : [];
      if (parts.length > 0) [a, b] = parts;
      const eager = problem.members ? batchFormula(problem) : formula(problem);
      const jitted = jax.jit(eager);
      const ways = { eager: () => started(eager(a.ref, b.ref)), jit: () => started(jitted(a.ref, b.ref)) };
      // jit fails on a solve. On a large product it makes the same kernel, so it can save nothing.
      if (problem.op === "solve" || problem.op === "inverse" || problem.m * problem.n * problem.k > 2 ** 30) delete ways.jit;
      return ways;
    },
    wait(result) {
      const [array] = outputsOf(result); // all have been submitted, and a read waits for the whole queue
      // blockUntilReady reads no bytes, which need not wait for the GPU.
      return device === "webgpu" ? np.ravel(array.ref).slice(0).data() : array.blockUntilReady();
    },
    async read(result, positions, output) {
      const elements = (array, places) => np.ravel(array.ref).slice(np.array(Int32Array.from(places), { dtype: np.int32 })).data();
      if (parts.length === 0) return elements(outputsOf(result)[output], positions);
      const both = await Promise.all(result.map((array) => elements(array, positions.map((p) => Math.floor(p / 2)))));
      return positions.map((p, i) => both[p % 2][i]);
    },
  };
}
