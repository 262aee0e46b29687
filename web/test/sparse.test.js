// Go's suites check the mathematics. These check what crosses between JavaScript and the two modules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SparseMatrix } from "../dist/index.js";
import { assertRows, failure } from "./assertions.js";
import { eachDevice, manyKernels } from "./devices.js";

eachDevice("sparse matrices", (context) => {
  const long = manyKernels(context.backend);
  const live = () => context.tm.profile().liveBuffers;
  const rows = [[1, 0, 2], [0, 0, 3]];
  const sample = () => context.tm.sparse.fromTriplets(2, 3, [1, 0, 0, 1], [2, 2, 0, 2], [1, 2, 1, 2]);
  /** Returns a definite tridiagonal matrix, whose diagonal is not constant. */
  const chain = (n) => context.tm.sparse.diagonals(n, n, [-1, 0, 1], [[-1], Array.from({ length: n }, (_, i) => 3 + i), [-1]]);

  /** Requires that x solves a·x = b to the default tolerance of single precision, and says so. */
  async function assertSolves(a, x, b) {
    const [residual, size] = await context.tm.scope(() => Promise.all([a.matMul(x).sub(b), b].map((m) => m.norm().item())));
    assert.ok(residual <= 1e-4 * size, `the residual is ${residual} of ${size}`);
    assert.ok(x.steps > 0 && x.residual <= 1e-4 && !x.warning);
  }

  // This comes first, before there is garbage that might be collected while it counts.
  test("scopes and solvers leave nothing behind", async () => {
    const { tm } = context;
    const before = live();
    let inner;
    const [a, b] = tm.scope(() => [(inner = chain(8)).scale(2), tm.ones(8, 1)]);
    assert.deepEqual([inner.disposed, a.disposed], [true, false]);
    assert.throws(() => inner.t(), failure("freed", /^sparse\.t: a sparse matrix/));
    await assert.rejects(tm.sparse.cg(inner, b), failure("freed"));
    await a.triplets();
    const counts = [];
    const counting = (x) => (counts.push(live()), a.matMul(x.scale(0.5)));
    for (const x of [await tm.sparse.cg(a, b), await tm.sparse.cg(counting, b), await tm.sparse.fromDense(b)]) x.dispose();
    assert.ok(counts.length > 6 && counts[5] === counts[4], `a function's matrices pile up: ${counts}`);
    await assert.rejects(tm.sparse.cg((x) => x.row(0), b), failure("shape", /^sparse\.cg: .*the function must take 8×1/));
    const controller = new AbortController();
    const aborting = (x) => (controller.abort("enough"), a.matMul(x));
    await assert.rejects(tm.sparse.cg(aborting, b, { signal: controller.signal }), (reason) => reason === "enough");
    a[Symbol.dispose]();
    b.dispose();
    assert.equal(live(), before);
  });

  test("each constructor gives the same matrix", async () => {
    const { tm } = context;
    const all = [
      sample(),
      tm.sparse.fromTriplets(2, 3, Int32Array.of(9, 0, 0, 1).subarray(1), Uint8Array.of(0, 2, 2), Float32Array.of(1, 2, 3)),
      tm.sparse.fromCSR(2, 3, [0, 2, 3], [2, 0, 2], Int32Array.of(2, 1, 3)),
      await tm.sparse.fromDense(tm.matrix(rows)),
    ];
    for (const a of all) {
      assert.ok(a instanceof SparseMatrix && a.device === tm);
      assert.equal(String(a), `2×3 sparse float32 matrix with 3 entries on ${context.backend}`);
      assert.deepEqual(await a.triplets(), { i: Int32Array.of(0, 0, 1), j: Int32Array.of(0, 2, 2), values: Float32Array.of(1, 2, 3) });
    }
    await assertRows(tm.sparse.diagonals(2, 3, [0, 1], [[5], [6, 7]]).toDense(), [[5, 6, 0], [0, 5, 7]]);
    assert.deepEqual((await tm.sparse.fromTriplets(2, 0, [], [], []).triplets()).values, new Float32Array(0));
  });

  test("the type follows the option, or else the array", async () => {
    const one = async (values, options) => (await context.tm.sparse.fromTriplets(1, 1, [0], [0], values, options).triplets()).values;
    assert.deepEqual(await one(Float64Array.of(0.1)), Float64Array.of(0.1));
    assert.deepEqual(await one([0.1], { type: "float64" }), Float64Array.of(0.1));
    assert.deepEqual(await one(Float64Array.of(0.1), { type: "float32" }), Float32Array.of(0.1));
    for (const values of [[{ re: 1, im: 2 }], Float32Array.of(1, 2)]) {
      assert.deepEqual(await one(values, { type: "complex64" }), Float32Array.of(1, 2));
    }
    await assert.rejects(one(Float32Array.of(1), { type: "complex64" }), failure("shape"));
    await assert.rejects(one([1], { type: "int32" }), failure("unsupported"));
    await assert.rejects(one([1], "float64"), failure("argument"));
  });

  test("operations", async () => {
    const { tm } = context;
    const a = sample();
    await assertRows(a.matMul(tm.matrix([[1], [5], [10]])), [[21], [30]]);
    await assertRows(a.t().toDense(), [[1, 0], [0, 0], [2, 3]]);
    await assertRows(a.add(a.scale(2)).toDense(), [[3, 0, 6], [0, 0, 9]]);
    await assertRows(a.scaleRows(tm.matrix([[2, 3]])).scaleCols(tm.matrix([[1, 1, 10]])).toDense(), [[2, 0, 40], [0, 0, 90]]);
    await assertRows(a.diagonal(), [[1], [0]]);
    await assertRows(a.sum(), [[6]]);
    await assertRows(a.sum("perColumn"), [[1, 0, 5]]);
    const z = tm.sparse.fromTriplets(1, 2, [0], [1], [{ re: 1, im: 2 }], { type: "complex64" });
    assert.deepEqual(await z.h().triplets(), { i: Int32Array.of(1), j: Int32Array.of(0), values: Float32Array.of(1, -2) });
  });

  test("bad input is named", () => {
    const { tm } = context;
    const from = (i, values = [1, 1]) => () => tm.sparse.fromTriplets(2, 2, i, [0, 0], values);
    assert.throws(from([0, 2]), failure("index", /^sparse\.fromTriplets: row index 2 at position 1/));
    assert.throws(from([0, 2 ** 32]), failure("index", /position 1/));
    assert.throws(from([0, 0.5]), failure("argument", /position 1/));
    assert.throws(from([0]), failure("shape"));
    assert.throws(from(0), failure("argument", /an array for i/));
    assert.throws(from([0, 1], [1, "2"]), failure("argument"));
    assert.throws(() => tm.sparse.diagonals(2, 2, [0], [1]), failure("argument"));
    assert.throws(() => sample().add(tm.ones(2, 3)), failure("argument", /expected a sparse matrix/));
    assert.throws(() => tm.ones(2, 2).matMul(sample()), failure("argument", /sparse/));
    assert.throws(() => sample().matMul(tm.ones(2, 1)), failure("shape"));
  });

  test("each solver takes a sparse matrix, a dense one or a function", long, async () => {
    const { tm } = context;
    const [a, b] = [chain(8), tm.ones(8, 1)];
    const apply = (x) => a.matMul(x);
    for (const name of ["cg", "gmres", "biCGStab", "lsmr"]) {
      await assertSolves(a, await tm.sparse[name](a, b), b);
      await assertSolves(a, await tm.sparse[name](tm.sparse.function(8, 8, apply, { adjoint: apply }), b), b);
    }
    for (const operator of [a.toDense(), apply]) await assertSolves(a, await tm.sparse.cg(operator, b), b);
  });

  test("the options reach the solver", long, async () => {
    const { tm } = context;
    const [a, b] = [chain(8), tm.ones(8, 1)];
    const x = await tm.sparse.cg(a, b);
    const steps = async (options, name = "cg") => (await tm.sparse[name](a, b, options)).steps;
    assert.equal(await steps({ guess: x }), 0);
    assert.ok((await steps({ tolerance: 0.1 })) < x.steps);
    assert.ok((await steps({ noPreconditioner: true })) > x.steps);
    assert.equal(await steps({ preconditioner: (r) => r.divElem(a.diagonal()) }), x.steps);
    assert.ok((await steps({ restart: 1 }, "gmres")) > (await steps({}, "gmres")));
    for (const options of [{ maxSteps: 0 }, { tolerance: 2 }, { guess: [0] }, { preconditioner: "jacobi" }]) {
      await assert.rejects(steps(options), failure("argument", /^sparse\.cg: /));
    }
  });

  test("a solver that gives up has its last iterate on the error", async () => {
    const { tm } = context;
    const [a, b] = [chain(8), tm.ones(8, 1)];
    const error = await tm.sparse.cg(a, b, { maxSteps: 2 }).catch((thrown) => thrown);
    failure("noConvergence", /^sparse\.cg: /)(error);
    assert.ok(error.result.steps === 2 && error.result.residual > 1e-4 && error.result.residual < 1);
    await assertSolves(a, await tm.sparse.cg(a, b, { guess: error.result }), b);
    await assert.rejects(tm.sparse.cg(a, b.scale(NaN)), (thrown) => failure("notFinite")(thrown) && !thrown.result);
  });

  test("a function's own error comes back, and it may neither wait nor be without a shape", async () => {
    const { tm } = context;
    const [b, mine] = [tm.ones(8, 1), new RangeError("mine")];
    const throws = () => {
      throw mine;
    };
    await assert.rejects(tm.sparse.cg(throws, b), (thrown) => thrown === mine);
    await assert.rejects(tm.sparse.cg(async (x) => (await x.data(), x.scale(2)), b), failure("argument", /promise/));
    const gathers = (x) => x.gatherRows(tm.full(8, 1, 9, { type: "int32" }));
    await assert.rejects(tm.sparse.cg(gathers, b), failure("index", /^sparse\.cg: index 9/));
    await assert.rejects(tm.sparse.eigsh((x) => x, 1), failure("argument", /tm\.sparse\.function/));
    await assert.rejects(tm.sparse.lsmr((x) => x, b), failure("argument", /adjoint/));
  });

  test("a solver ends when its device is closed, and others go on", async () => {
    const [other, a, b] = [await context.open(), chain(8), context.tm.ones(8, 1)];
    const closing = other.sparse.cg((x) => (other.close(), x), other.ones(8, 1));
    const solving = context.tm.sparse.cg(a, b);
    await assert.rejects(closing, failure("closed"));
    await assertSolves(a, await solving, b);
  });

  test("eigsh", long, async () => {
    const { tm } = context;
    const a = tm.sparse.diagonals(40, 40, [0], [Array.from({ length: 40 }, (_, i) => 1 + i)]);
    const rounded = async ({ values }) => Array.from(await values.data(), (x) => Math.round(100 * x) / 100);
    const largest = await tm.sparse.eigsh(a, 2);
    assert.deepEqual([await rounded(largest), largest.vectors.shape, largest.residual <= 1e-4], [[39, 40], [40, 2], true]);
    assert.deepEqual(await rounded(await tm.sparse.eigsh(tm.sparse.function(40, 40, (x) => a.matMul(x)), 2, { smallest: true })), [1, 2]);
  });
});
