// Go's suites check the mathematics. These check that each argument, option and result is where it should be.
import assert from "node:assert/strict";
import { test } from "node:test";
import { failure } from "./assertions.js";
import { eachDevice, manyKernels } from "./devices.js";

/** Requires two matrices to have one shape, and to agree as a stable method in single precision would. */
async function same(got, want) {
  assert.deepEqual(got.shape, want.shape);
  const [error, size] = await Promise.all([got.sub(want), want].map((m) => m.norm().real().item()));
  assert.ok(error <= 30 * Math.max(...got.shape) * 2 ** -23 * Math.max(size, 1), `they differ by ${error} in ${size}`);
}

eachDevice("decompositions", (context) => {
  const long = manyKernels(context.backend);
  const column = (...values) => context.tm.matrix(values.map((x) => [x]));
  const tall = () => context.tm.matrix([[1, 2], [3, 4], [5, 7]]);
  const orthonormal = (q) => same(q.h().matMul(q), context.tm.identity(q.cols, { type: q.type }));

  test("fullMatrices makes u and q square", long, async () => {
    const { linalg } = context.tm;
    const a = tall();
    const { u, s, v } = await linalg.svd(a, { fullMatrices: true });
    assert.deepEqual([u.shape, s.shape, v.shape], [[3, 3], [2, 1], [2, 2]]);
    await orthonormal(u);
    const [full, thin] = [await linalg.qr(a, { fullMatrices: true }), await linalg.qr(a)];
    for (const { q, r } of [await full.factors(), await thin.factors({ fullMatrices: true })]) {
      assert.deepEqual(q.shape, [3, 3]);
      await same(q.matMul(r), a);
    }
    assert.deepEqual((await thin.factors()).q.shape, [3, 2]);
  });

  test("indexRange chooses eigenvalues", long, async () => {
    const { linalg } = context.tm;
    const a = column(3, 1, 4, 2).diag();
    const { values, vectors } = await linalg.eigh(a, { indexRange: [1, 3] });
    await same(values, column(2, 3));
    await same(a.matMul(vectors), vectors.mulElem(values.t()));
    await same(await linalg.eighValues(a, { indexRange: [3, 4] }), column(4));
    for (const indexRange of [[2, 5], [1], [0, 0.5], 3]) {
      await assert.rejects(linalg.eigh(a, { indexRange }), failure("argument"));
      await assert.rejects(linalg.eighGeneralized(a, a, { indexRange }), failure("argument"));
    }
  });

  test("eig, schur and hessenberg", async () => {
    const { tm } = context;
    const a = tm.matrix([[0, -1, 0], [1, 0, 1], [0, -1, 0]]);
    const { values, vectors } = await tm.linalg.eig(a);
    assert.equal(values.type, "complex64");
    await same(values, tm.zeros(3, 1).complex(column(Math.SQRT2, -Math.SQRT2, 0)));
    await same(a.convert("complex64").matMul(vectors), vectors.mulElem(values.t()));
    await same(await tm.linalg.eigValues(a), values);

    const b = tm.randomNormal(5, 5, 1);
    const [{ t, z }, { h, q }] = [await tm.linalg.schur(b), await tm.linalg.hessenberg(b)];
    for (const [middle, outer] of [[t, z], [h, q]]) {
      await same(outer.matMul(middle).matMul(outer.h()), b);
      assert.equal(await middle.at(2, 0), 0);
    }
    await assert.rejects(tm.linalg.eig(tall()), failure("shape", /^eig: .*square/));
  });

  test("eighGeneralized", long, async () => {
    const { tm } = context;
    const [a, b] = [tm.matrix([[2, 1], [1, 3]]), tm.matrix([[4, 1], [1, 2]])];
    const { values, vectors } = await tm.linalg.eighGeneralized(a, b);
    await same(a.matMul(vectors), b.matMul(vectors).mulElem(values.t()));
    const last = await tm.linalg.eighGeneralized(a.triu(), b.triu(), { triangle: "upper", indexRange: [1, 2] });
    await same(last.values, values.row(1));
    await assert.rejects(tm.linalg.eighGeneralized(a, tm.ones(2, 2)), failure("notPositiveDefinite", /argument B/));
    await assert.rejects(tm.linalg.eighGeneralized(a, b, { triangle: "left" }), failure("argument", /"lower" or "upper"/));
  });

  test("truncatedSVD and nullSpace", long, async () => {
    const { tm } = context;
    const a = tm.randomNormal(30, 3, 1).matMul(tm.randomNormal(3, 20, 2));
    const { u, s, v } = await tm.linalg.truncatedSVD(a, 3, { seed: 2n ** 40n, tolerance: 1e-6 });
    await same(u.mulElem(s.t()).matMul(v.h()), a);
    await assert.rejects(tm.linalg.truncatedSVD(a, 21), failure("argument"));
    await assert.rejects(tm.linalg.truncatedSVD(a, 1, { seed: -1 }), failure("argument", /seed/));

    const diagonal = column(1, 1e-3, 0).diag();
    await same((await tm.linalg.nullSpace(diagonal)).abs(), column(0, 0, 1));
    assert.equal((await tm.linalg.nullSpace(diagonal, { tolerance: 0.01 })).cols, 2);
  });

  test("pivotedQR", long, async () => {
    const a = tall();
    const { q, r, columns } = await context.tm.linalg.pivotedQR(a);
    assert.deepEqual(await columns.data(), Int32Array.of(1, 0));
    await same(q.matMul(r), a.gatherCols(columns));
    assert.deepEqual((await context.tm.linalg.pivotedQR(a, { fullMatrices: true })).q.shape, [3, 3]);
  });

  test("sqrtm and logm", long, async () => {
    const { tm } = context;
    const a = tm.matrix([[4, 5], [0, 9]]);
    await same(await tm.linalg.sqrtm(a), tm.matrix([[2, 1], [0, 3]]));
    await same(await tm.linalg.logm(a), tm.matrix([[Math.log(4), Math.log(9 / 4)], [0, Math.log(9)]]));
    await assert.rejects(tm.linalg.sqrtm(tm.matrix([[0, 1], [0, 0]])), failure("singular", /^sqrtm: /));
    await assert.rejects(tm.linalg.logm(a.scale(-1)), failure("notPositiveDefinite", /complex/));
  });

  test("solveSylvester and solveLyapunov", async () => {
    const { tm } = context;
    const [a, b, q] = [tm.matrix([[0.5, 0.25], [-0.25, 0.125]]), tm.matrix([[3]]), column(1, 2)];
    const x = await tm.linalg.solveSylvester(a, b, q);
    await same(a.matMul(x).add(x.matMul(b)), q);
    const identity = tm.identity(2);
    const [y, z] = [await tm.linalg.solveLyapunov(a, identity), await tm.linalg.solveLyapunov(a, identity, { discreteTime: true })];
    await same(a.matMul(y).add(y.matMul(a.h())), identity);
    await same(z.sub(a.matMul(z).matMul(a.h())), identity);
  });

  test("solveTriangular and solveBanded", long, async () => {
    const { tm } = context;
    const [a, x] = [tm.matrix([[2, 1, 0], [7, 4, 3], [7, 7, 5]]), column(1, 2, 3)];
    const b = a.triu().matMul(x);
    await same(await tm.linalg.solveTriangular(a.triu(), b), x);
    await same(await tm.linalg.solveTriangular(a, b, { triangle: "upper" }), x);
    await assert.rejects(tm.linalg.solveTriangular(a, b), failure("argument"));
    await same(await tm.linalg.solveBanded(0, 1, tm.matrix([[NaN, 1, 3], [2, 4, 5]]), b), x);
    await assert.rejects(tm.linalg.solveBanded(1, 1, tm.ones(2, 3), b), failure("shape"));
  });

  test("a factorization solves with its transposes", long, async () => {
    const { tm } = context;
    const a = tm.matrix([[4, { re: 1, im: 2 }], [{ re: 1, im: -2 }, 9]], { type: "complex64" });
    const b = column(1, 2).convert("complex64");
    for (const f of [await tm.linalg.lu(a), await tm.linalg.cholesky(a), await tm.linalg.qr(a)]) {
      await same(a.t().matMul(await f.solveT(b)), b);
      await same(a.h().matMul(await f.solveH(b)), b);
    }
  });

  test("Cholesky's update and downdate give new factorizations", long, async () => {
    const { tm } = context;
    const [a, x] = [tm.matrix([[4, 2], [2, 10]]), column(1, 3)];
    const f = await tm.linalg.cholesky(a);
    const up = await f.update(x);
    const l = await up.factor();
    await same(l.matMul(l.h()), a.add(x.outer(x)));
    await same(await (await up.downdate(x)).factor(), await f.factor());
    await assert.rejects(f.downdate(x.scale(2)), failure("notPositiveDefinite"));
    up.dispose();
    await assert.rejects(up.update(x), failure("freed"));
  });
});
