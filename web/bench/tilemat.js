// The npm package, as a library of protocol.js.
import { open } from "../dist/index.js";

/** Returns the count of real numbers in an element. */
const parts = (type) => (type.startsWith("complex") ? 2 : 1);

/** Resolves to a factorization's factors, or to nothing for any other result. */
async function factorsOf(result) {
  if (result.factor) return [await result.factor()];
  if (!result.factors) return undefined;
  const { q, r } = await result.factors();
  return [q, r];
}

export async function openTilemat(device, wasm) {
  const tm = await open({ device, wasm });

  function product({ m, n, batch, transA, transB }, a, b) {
    if (batch === 1) {
      const [left, right] = [transA ? view(a.t()) : a, transB ? view(b.t()) : b];
      return () => left.matMul(right);
    }
    const out = tm.zeros(batch * m, n);
    const [firstA, firstB, firstOut] = [a, b, out].map((stack) => view(stack.rowRange(0, n)));
    return () => {
      tm.blas.gemmStridedBatched(batch, 1, firstA, n * n, firstB, n * n, 0, firstOut, n * n);
      return out;
    };
  }

  const views = [];
  function view(m) {
    views.push(m);
    return m;
  }

  return {
    about: device === "cpu" ? "one thread" : "the npm package",
    upload: (data, rows, cols, type) => tm.fromData(rows, cols / parts(type), data, { type }),
    uploadSparse(data, order, type) {
      const [i, j, values] = [0, 1, 2].map((row) => data.subarray((row * data.length) / 3, ((row + 1) * data.length) / 3));
      return tm.sparse.fromTriplets(order, order, new Int32Array(i), new Int32Array(j), values, { type });
    },
    free(result) {
      if (Array.isArray(result)) for (const m of result) m.dispose();
      else result.dispose();
    },
    ways(problem, [a, b, x = b]) {
      for (const m of views.splice(0)) m.dispose();
      if (problem.op === "gemm" || problem.op === "matmul") return { "": product(problem, a, b) };
      if (problem.op === "sparseProduct") return { "": () => a.matMul(b) };
      if (problem.members) [a, b] = [a, b].map((stack) => view(stack.batched(problem.members)));
      const at = view(a.t());
      const call = {
        copy: () => a.copy(),
        add: () => a.add(b),
        chain: () => tm.scope(() => a.link().add(b).mulElem(a).scale(0.5).sub(b).tanh().copy()),
        transpose: () => at.copy(),
        softmax: () => a.softmax(),
        sum: () => a.sum(),
        rowSums: () => a.sum("perRow"),
        columnSums: () => a.sum("perColumn"),
        rowArgMax: () => a.argMax("perRow"),
        rowSort: () => a.sort("perRow"),
        rowArgSort: () => a.argSort("perRow"),
        rowTop() {
          const { values, indices } = a.topK(problem.k, "perRow");
          return [values, indices];
        },
        columnMedians: () => a.median("perColumn"),
        rowFFT: () => tm.fft.fft(a, "perRow"),
        fft2: () => tm.fft.fft2(a),
        max: () => a.max(),
        matvec: () => a.matMul(x),
        vecmat: () => at.matMul(x),
        solve: () => tm.linalg.solve(a, b),
        cholesky: () => tm.linalg.cholesky(a),
        inverse: () => tm.linalg.inverse(a),
        qr: () => tm.linalg.qr(a),
        lstsq: () => tm.linalg.lstsq(a, b),
        expm: () => tm.linalg.expm(a),
        eigh: () => tm.linalg.eigh(a).then(({ values, vectors }) => [values, vectors]),
        eig: () => tm.linalg.eig(a).then(({ values, vectors }) => [values, vectors]),
        eighValues: () => tm.linalg.eighValues(a),
        svd: () => tm.linalg.svd(a).then(({ s, u, v }) => [s, u, v]),
      }[problem.op];
      return { "": call };
    },
    wait: () => tm.wait(),
    fetch: (result) => Promise.all([result].flat().map((m) => m.data())),
    profile: () => tm.profile(),
    async read(result, positions, output) {
      const factors = await factorsOf(result);
      const m = (factors ?? [result].flat())[output];
      const width = parts(m.type);
      const elements = positions.map((p) => Math.floor(p / width));
      const reading = tm.scope(() => m.stacked().reshape(-1, 1).takeRows(elements).data());
      for (const factor of factors ?? []) factor.dispose();
      const data = await reading;
      return positions.map((p, i) => data[i * width + (p % width)]);
    },
  };
}
