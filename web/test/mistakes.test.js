// Mistakes that would otherwise pass in silence.
import assert from "node:assert/strict";
import { test } from "node:test";
import { failure } from "./assertions.js";
import { eachDevice, longRuns } from "./devices.js";

/** What console.log prints in Node. A browser has no such function. */
const inspect = globalThis.process?.getBuiltinModule("node:util").inspect;

/** Returns what the library writes with console.warn while body runs. */
async function warnings(body) {
  const [{ warn }, written] = [console, []];
  console.warn = (message) => written.push(message);
  try {
    await body();
  } finally {
    console.warn = warn;
  }
  return written;
}

eachDevice("mistakes", (context) => {
  // A software GPU takes long to compile the kernels of many solvers.
  const manyKernels = context.backend === "cpu" || longRuns;

  /** Defines a test with a copy of the library that has given no warning on another back end. */
  const fresh = (name, body) =>
    test(name, async () => {
      const library = await import(`../dist/index.js?${context.backend}`);
      const tm = await library.open({ device: context.backend, gpu: context.gpu });
      await body(tm, tm.matrix([[4, 0], [0, 1]]), library).finally(() => tm.close());
    });
  const freshOfMany = manyKernels ? fresh : () => {};

  fresh("an unknown option warns once, and the call goes on", async (tm) => {
    const written = await warnings(() => {
      for (let i = 0; i < 3; i++) assert.equal(tm.zeros(1, 1, { dtype: "float64" }).type, "float32");
      tm.ones(1, 1, { colour: "red", dtype: undefined });
    });
    assert.deepEqual(written, [
      'tilemat: zeros ignores the unknown option "dtype": did you mean "type"?',
      'tilemat: ones ignores the unknown option "colour": it takes type',
    ]);
  });

  fresh("an array in the place of options warns", async (tm, a) => {
    const written = await warnings(() => Promise.all([tm.matrix([1, 2, 3, 4], [2, 2]), a.toPixels([0, 4])]));
    assert.deepEqual(written, [
      "tilemat: matrix ignores an Array in the place of its options: it takes { type }",
      "tilemat: toPixels ignores an Array in the place of its options: it takes { range, signal }",
    ]);
  });

  freshOfMany("each kind of function names the option that was meant", async (tm, a, { open }) => {
    const sparse = await tm.sparse.fromDense(a);
    const window = { channels: 1, height: 1, width: 1, kernelHeight: 1, kernelWidth: 1 };
    for (const [wrong, right, call] of [
      ["backend", "device", async (o) => (await open({ ...o, device: "cpu" })).close()],
      ["dtype", "type", (o) => tm.matrix([1], o)],
      ["dtype", "type", (o) => tm.fromData(1, 1, [1], o)],
      ["dtype", "type", (o) => tm.fft.frequencies(2, 1, o)],
      ["dtype", "type", (o) => tm.sparse.diagonals(1, 1, [0], [[1]], o)],
      ["random_state", "seed", (o) => tm.randomUniform(1, 1, o)],
      ["channel", "channels", (o) => tm.fromPixels({ data: new Uint8Array(4), width: 1, height: 1 }, o)],
      ["skipNan", "skipNaN", (o) => a.sum("all", o)],
      ["skipna", "skipNaN", (o) => a.max("all", o)],
      ["decsending", "descending", (o) => a.sort("all", o)],
      ["constant_values", "value", (o) => a.pad(1, 0, 0, 0, o)],
      ["equal_nan", "equalNaN", (o) => a.allClose(a, o)],
      ["singal", "signal", (o) => a.toArray(o)],
      ["abortSignal", "signal", (o) => tm.wait(o)],
      ["digits", "precision", (o) => a.text(o)],
      ["norm", "orthonormal", (o) => tm.fft.fft2(a, o)],
      ["full_matrices", "fullMatrices", (o) => tm.linalg.svd(a, o)],
      ["rcond", "tolerance", (o) => tm.linalg.pinv(a, o)],
      ["lower", "triangle", (o) => tm.linalg.cholesky(a, o)],
      ["UPLO", "triangle", (o) => tm.linalg.solveTriangular(a, a, o)],
      ["maxiter", "maxSteps", (o) => tm.sparse.cg(sparse, a, o)],
      ["padheight", "padHeight", (o) => tm.blas.output({ ...window, ...o })],
      ["sep", "delimiter", (o) => tm.io.read(new Blob(["1,2"]), o)],
    ]) {
      const written = await warnings(() => call({ [wrong]: 1 }));
      assert.equal(written.length, 1, `${call} wrote ${written}`);
      assert.match(written[0], new RegExp(`"${wrong}": did you mean "${right}"`));
    }
    assert.match((await warnings(() => tm.linalg.solve(a, a, { triangle: "lower" })))[0], /solve ignores .*"triangle"/);
  });

  freshOfMany("right options, and a matrix in a string, do not warn", async (tm, a) => {
    const progress = { signal: new AbortController().signal, onProgress() {} };
    const { signal } = progress;
    const written = await warnings(async () => {
      await a.std("all", { ddof: 1, skipNaN: true }).text({ precision: 2, edgeItems: 1, signal });
      await a.toPixels({ range: [0, 4], signal });
      await tm.linalg.eigh(a, { triangle: "lower", indexRange: [0, 1], ...progress });
      await (await tm.linalg.qr(a, { fullMatrices: true })).factors({ fullMatrices: true });
      await tm.linalg.truncatedSVD(a, 1, { seed: 1, tolerance: 0.01, ...progress });
      await tm.sparse.gmres(a, a, { guess: a, preconditioner: (r) => r.copy(), restart: 5, maxSteps: 50, ...progress });
      await tm.io.write(a, "csv", { header: ["x", "y"], signal });
      assert.equal(`${a}`, String(a));
      await a.data(new AbortController());
      tm.scope(() => ({ tm, ...a }));
    });
    assert.deepEqual(written, []);
  });

  fresh("a matrix as a number, or a value that overflows, warns", async (tm, a) => {
    const written = await warnings(() => assert.deepEqual([a.sum() > 5, a.sum() <= 5, a * 2], [false, false, NaN]));
    assert.equal(written.length, 1);
    assert.match(written[0], /await m\.item\(\)/);
    assert.match((await warnings(() => a + 1))[0], /\+ and == .*m\.add\(1\)/);
    assert.match((await warnings(() => tm.fromData(1, 1, Float32Array.of(1e6), { type: "float16" })))[0], /too large for float16/);
    assert.match((await warnings(() => tm.fromData(1, 1, Float64Array.of(1e300), { type: "float32" })))[0], /too large for float32/);
  });

  fresh("JSON and consoles say how to get the values", async (tm, a) => {
    const hint = "await m.toArray() for the values";
    const written = await warnings(() => assert.deepEqual(JSON.parse(JSON.stringify(a)), { rows: 2, cols: 2, count: 1, type: "float32", hint, id: a.id }));
    assert.match(written[0], /JSON\.stringify: .*await m\.data\(\)/);
    // A browser's console previews five properties.
    assert.deepEqual(Object.values(a).slice(0, 5), [2, 2, 1, "float32", hint]);
    if (inspect) {
      assert.equal(inspect(a), `2×2 float32 matrix on ${context.backend} (${hint})`);
      assert.match(inspect(await tm.sparse.fromDense(a)), /await a\.triplets\(\)/);
    }
    assert.equal(JSON.parse(JSON.stringify(tm)).backend, context.backend);
  });

  fresh("new Matrix throws, with the cure", async (tm, a, { Matrix, SparseMatrix }) => {
    for (const made of [Matrix, SparseMatrix]) {
      for (const args of [[], [[[1]]], [2, 2]]) assert.throws(() => new made(...args), { code: "argument", message: /tm\.matrix\(rows\)/ });
    }
  });

  fresh("structuredClone copies all else, and says once how to get the values", async (tm, a) => {
    for (const [value, advice] of [
      [a, /await m\.data\(\)/],
      [await tm.sparse.fromDense(a), /await a\.triplets\(\)/],
      ...(manyKernels ? [[await tm.linalg.lu(a), /factorization/]] : []),
      ...(tm.gpuDevice ? [] : [[tm, /a device cannot be copied/]]), // A GPUDevice itself refuses.
    ]) {
      const copies = [];
      const written = await warnings(() => copies.push(structuredClone({ value, header: ["x"] }), structuredClone(value)));
      assert.equal(written.length, 1);
      assert.match(written[0], advice);
      assert.deepEqual([copies[0].header, copies[1].rows, copies[1].type], [["x"], value.rows, value.type]);
      if (!inspect) continue;
      assert.match(inspect(copies[1]), advice);
      assert.doesNotMatch(inspect(copies[1]), /handle|runtime/);
    }
  });

  fresh("two matrices of one shape are not deeply equal, and comparing, spreading or logging them is silent", async (tm, a) => {
    const written = await warnings(() => {
      assert.notDeepEqual(Object.entries(a), Object.entries(a.neg()));
      assert.deepEqual({ a }, { a });
      if (inspect) assert.match(inspect({ ...a }), /rows: 2/);
    });
    assert.deepEqual(written, []);
  });

  test("an onProgress that throws rejects its call, and leaves nothing behind", async () => {
    const { tm } = context;
    const a = tm.identity(3);
    const mine = new RangeError("mine");
    const thrower = () => {
      throw mine;
    };
    const calls = [
      (options) => tm.linalg.lu(a, options),
      (options) => tm.linalg.solveTriangular(a, a, options),
      ...(manyKernels ? [(options) => tm.linalg.solve(a, a, options), (options) => tm.sparse.cg(a, a, options)] : []),
    ];
    const before = tm.profile().liveBuffers;
    for (const call of calls) {
      for (const onProgress of [thrower, async () => thrower()]) await assert.rejects(call({ onProgress }), (error) => error === mine);
      await assert.rejects(call({ onProgress: 1 }), failure("argument", /a function for onProgress/));
    }
    await tm.wait();
    assert.ok(tm.profile().liveBuffers <= before);
    assert.equal((await tm.linalg.lu(a, { onProgress() {} })).det(), 1);
  });
});
