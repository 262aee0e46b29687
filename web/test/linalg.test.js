import assert from "node:assert/strict";
import { it } from "node:test";
import { eachDevice } from "./devices.js";

/** Requires the elements of a matrix to be those of rows, to within float32's rounding. */
async function near(matrix, rows, tolerance = 2e-5) {
  assert.deepEqual(matrix.shape, [rows.length, rows[0].length]);
  const want = rows.flat();
  for (const [i, got] of (await matrix.data()).entries()) {
    assert.ok(Math.abs(got - want[i]) <= tolerance, `element ${i} is ${got}, want ${want[i]}`);
  }
}

const definite = [[4, 2], [2, 10]];

eachDevice("linalg", (context) => {
  it("solves, inverts and measures", async () => {
    const { tm } = context;
    const a = tm.matrix(definite);
    const x = await tm.linalg.solve(a, tm.matrix([[8], [22]]));
    await near(x, [[1], [2]]);
    assert.equal(x.warning, undefined);
    await near(await tm.linalg.inverse(a), [[10 / 36, -2 / 36], [-2 / 36, 4 / 36]]);
    await near(await tm.linalg.power(a, 2), [[20, 28], [28, 104]]);
    await near(await tm.linalg.expm(tm.matrix([[0, 1], [0, 0]])), [[1, 1], [0, 1]]);
    assert.equal(await tm.linalg.det(a), 36);
    const { sign, logAbs } = await tm.linalg.logDet(tm.matrix([[0, 2], [3, 0]]));
    assert.ok(sign === -1 && Math.abs(logAbs - Math.log(6)) < 1e-6);
    assert.ok(Math.abs((await tm.linalg.condEstimate(a)) - 4) < 1e-4);
    assert.ok(Math.abs((await tm.linalg.cond(tm.matrix([[0, 2], [6, 0]]))) - 3) < 1e-4);
  });

  it("names the member of a batch that fails, and solves the others", async () => {
    const { tm } = context;
    const a = tm.matrix([[1, 1], [0, 0], [2, 0], [0, 4]]).batched(2);
    const x = await tm.linalg.solve(a, tm.ones(2, 1));
    assert.deepEqual([...(await x.data())], [NaN, NaN, 0.5, 0.25]);
    assert.deepEqual([x.warning.code, x.warning.members, x.warning.causes], ["singular", [0], ["singular"]]);
    const { values, vectors } = await tm.linalg.eigh(a);
    await near(values.member(1), [[2], [4]]);
    assert.deepEqual([values.warning.code, vectors.warning.members], ["notSymmetric", [0]]);
    const f = await tm.linalg.cholesky(a, { triangle: "lower" });
    assert.deepEqual(f.warning.causes, ["notPositiveDefinite"]);
    await near((await f.solve(tm.ones(2, 1))).member(1), [[0.5], [0.25]]);
    const fit = await tm.linalg.lstsq(a, tm.ones(2, 1));
    await near(fit.stacked(), [[0.5], [0.5], [0.5], [0.25]]);
    assert.deepEqual([fit.warning, fit.rank], [undefined, NaN]);
  });

  it("gives a number for each member of a batch", async () => {
    const { tm } = context;
    const a = tm.matrix([[0, 2], [6, 0], [2, 0], [0, 4]]).batched(2);
    await near((await tm.linalg.detEach(a)).stacked(), [[-12], [8]]);
    await near((await tm.linalg.logDetEach(a)).sign.stacked(), [[-1], [1]]);
    await near((await tm.linalg.rankEach(a)).stacked(), [[2], [2]]);
    await near((await tm.linalg.condEach(a)).stacked(), [[3], [2]]);
    await near((await tm.linalg.condEstimateEach(a)).stacked(), [[3], [2]]);
    await assert.rejects(tm.linalg.det(a), { code: "shape", message: /use detEach or logDetEach/ });
  });

  it("fits, whatever the rank", async () => {
    const { tm } = context;
    const a = tm.matrix([[1, 2, 3], [2, 4, 6], [1, 1, 1], [3, 5, 7]]);
    const b = tm.matrix([[1], [2], [3], [4]]);
    const x = await tm.linalg.lstsq(a, b);
    await near(x, [[65 / 21], [37 / 42], [-4 / 3]], 1e-4);
    await near((await tm.linalg.pinv(a)).matMul(b), [[65 / 21], [37 / 42], [-4 / 3]], 1e-4);
    assert.equal(x.rank, 2);
    assert.equal(await tm.linalg.rank(a), 2);
    assert.equal(await tm.linalg.rank(a, { tolerance: 0.5 }), 1);
  });

  it("decomposes", async () => {
    const { tm } = context;
    const a = tm.matrix([[2, 1], [1, 2]]);
    const { values, vectors } = await tm.linalg.eigh(a);
    await near(values, [[1], [3]]);
    await near(vectors.mulElem(values.t()).matMul(vectors.t()), [[2, 1], [1, 2]]);
    await near(await tm.linalg.eighValues(a), [[1], [3]]);
    const wide = [[3, 0, 0], [0, 0, -4]];
    const { u, s, v } = await tm.linalg.svd(tm.matrix(wide));
    await near(u.mulElem(s.t()).matMul(v.t()), wide);
    await near(await tm.linalg.singularValues(tm.matrix(wide)), [[4], [3]]);
  });

  it("finishes a solve whose factorization is disposed while the event loop runs", async () => {
    const { tm } = context;
    // The direct path declines the second scale.
    for (const scale of [1, 2 ** 40]) {
      const f = await tm.linalg.lu(tm.matrix(definite));
      await new Promise((resolve) => setTimeout(resolve, 60)); // the next task yields at once
      const pending = f.solve(tm.matrix([[8 * scale], [22 * scale]]));
      f.dispose();
      await near(await pending, [[scale], [2 * scale]], 2e-5 * scale);
    }
  });

  it("keeps factorizations until they are disposed", async () => {
    const { tm } = context;
    const [a, b] = [tm.matrix(definite), tm.matrix([[8], [22]])];
    const before = tm.profile().liveBuffers;
    for (const method of ["lu", "cholesky", "qr"]) {
      const f = await tm.linalg[method](a);
      const pending = f.solve(b);
      f.dispose();
      const x = await pending;
      await near(x, [[1], [2]]);
      x.dispose();
      await assert.rejects(f.solve(b), { code: "freed" });
    }
    assert.ok(tm.profile().liveBuffers <= before);

    const lu = await tm.linalg.lu(a);
    const { rows, l, u } = await lu.factors();
    await near(rows, [[0], [1]]);
    await near(l.matMul(u), definite);
    assert.equal(lu.det(), 36);
    assert.ok(Math.abs((await lu.condEstimate()) - 4) < 1e-4);
    const cholesky = await tm.linalg.cholesky(a);
    await near(await cholesky.factor(), [[2, 0], [1, 3]]);
    assert.ok(Math.abs(cholesky.logDet().logAbs - Math.log(36)) < 1e-5);
    const { q, r } = await (await tm.linalg.qr(tm.matrix([[3], [4]]))).factors();
    await near(q, [[0.6], [0.8]]);
    await near(r, [[5]]);
  });

  it("gives a complex determinant as such", async () => {
    const { tm } = context;
    const a = tm.matrix([[{ re: 0, im: 2 }, 0], [0, 3]], { type: "complex64" });
    const { re, im } = await tm.linalg.det(a);
    assert.ok(re === 0 && im === 6);
  });

  it("names what is wrong, and warns with an answer", async () => {
    const { tm } = context;
    const b = tm.ones(2, 1);
    await assert.rejects(tm.linalg.solve(tm.matrix([[1, 2], [2, 4]]), b), { code: "singular" });
    await assert.rejects(tm.linalg.cholesky(tm.matrix([[1, 2], [2, 1]])), { code: "notPositiveDefinite" });
    await assert.rejects(tm.linalg.eigh(tm.matrix([[1, 2], [3, 4]])), { code: "notSymmetric" });
    await assert.rejects(tm.linalg.svd(tm.matrix([[1, NaN]])), { code: "notFinite" });
    await assert.rejects(tm.linalg.solve(tm.ones(2, 3), b), { code: "shape", message: /^solve: .*2×3/ });
    await assert.rejects(tm.linalg.solve([[1]], b), { code: "argument" });
    await assert.rejects(tm.linalg.det(undefined), { code: "argument" });
    await assert.rejects(tm.linalg.det(tm.ones(2, 2, { type: "int32" })), { code: "unsupported" });
    const x = await tm.linalg.solve(tm.matrix([[1, 1], [1, 1 + 2 ** -23]]), b);
    assert.equal(x.warning.code, "illConditioned");
    await near(x, [[1], [0]]);
  });

  it("warns of an exponential that lost its digits, but not of bad scaling", async () => {
    const { tm } = context;
    const stiff = await tm.linalg.expm(tm.matrix([[-1e8, 1e8], [2e8, -2e8]]));
    assert.equal(stiff.warning.code, "illConditioned");
    assert.match(stiff.warning.message, /^expm: .*norm/);
    const [a, b] = [tm.matrix([[1, 0.001], [0.001, 1e8]]), tm.matrix([[1.001], [1e8]])];
    for (const x of [await tm.linalg.solve(a, b), await (await tm.linalg.cholesky(a)).solve(b)]) {
      assert.equal(x.warning, undefined);
      await near(x, [[1], [1]]);
    }
  });

  it("reads one triangle on request", async () => {
    const { tm } = context;
    const lower = tm.matrix([[4, NaN], [2, 10]]);
    await near(await (await tm.linalg.cholesky(lower, { triangle: "lower" })).factor(), [[2, 0], [1, 3]]);
    const upper = tm.matrix([[2, 1], [NaN, 2]]);
    await near((await tm.linalg.eigh(upper, { triangle: "upper" })).values, [[1], [3]]);
    await near(await tm.linalg.eighValues(upper, { triangle: "upper" }), [[1], [3]]);
    await assert.rejects(tm.linalg.eigh(upper, { triangle: "lower" }), { code: "notFinite" });
    await assert.rejects(tm.linalg.eigh(upper, { triangle: "left" }), { code: "argument" });
  });

  it("works on the values at the call", async () => {
    const { tm } = context;
    const [a, b] = [tm.matrix(definite), tm.matrix([[8], [22]])];
    const pending = tm.linalg.solve(a, b);
    a.fill(0);
    b.dispose();
    await near(await pending, [[1], [2]]);
  });

  it("gives the same answers with a signal as without", async () => {
    const { tm } = context;
    const [a, b] = [tm.matrix(definite), tm.matrix([[8], [22]])];
    const answers = async (options) => {
      const fit = await tm.linalg.lstsq(a, b, options);
      const { u, s, v } = await tm.linalg.svd(a, options);
      // What a promise gives belongs to no scope, even if it is ready at once.
      const x = await tm.scope(() => tm.linalg.solve(a, b, options));
      return [fit.rank, ...(await Promise.all([fit, u, s, v, x].map((m) => m.data())))];
    };
    assert.deepEqual(await answers({ signal: new AbortController().signal }), await answers());
  });

  it("lets timers run during a loop of small solves", async () => {
    const a = context.tm.matrix(definite);
    let fired = false;
    setTimeout(() => (fired = true));
    for (let i = 0; i < 1e6 && !fired; i++) (await context.tm.linalg.inverse(a)).dispose();
    assert.ok(fired);
  });

  it("lets timers run during a loop that also reads each result", async () => {
    const a = context.tm.randomNormal(128, 128, 1);
    let fired = false;
    const start = Date.now();
    for (let i = 0; !fired && (i < 20 || Date.now() - start < 300); i++) {
      const values = await context.tm.linalg.singularValues(a);
      await values.data();
      values.dispose();
      if (i === 0) setTimeout(() => (fired = true));
    }
    assert.ok(fired);
  });

  it("reports progress, and stops on a signal", async () => {
    const { tm } = context;
    const steps = [];
    await tm.linalg.svd(tm.randomNormal(20, 20, 1), { onProgress: (done, total) => steps.push(done / total) });
    assert.equal(steps.at(-1), 1);
    assert.deepEqual(steps, steps.toSorted((x, y) => x - y));

    const stop = new AbortController();
    const onProgress = () => stop.abort();
    const n = tm.device.kind === "discrete GPU" ? 4096 : 1500; // shorter work reports only its end
    await assert.rejects(tm.linalg.svd(tm.randomNormal(n, n, 2), { signal: stop.signal, onProgress }), {
      name: "AbortError",
    });
  });
});
