// Explicit scopes, and results of several matrices.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, assertRows, failure } from "./assertions.js";
import { eachDevice, longRuns } from "./devices.js";

const disposed = (...resources) => resources.map((resource) => resource.disposed);

eachDevice("explicit scopes", (context) => {
  // A software GPU takes long to compile the kernels of many solvers.
  const manyKernels = context.backend === "cpu" || longRuns;
  const testOfMany = manyKernels ? test : () => {};
  // The collector may lower this at any time, by freeing what earlier tests left.
  const live = () => context.tm.profile().liveBuffers;

  test("a Kalman filter leaves nothing behind", async () => {
    const { tm } = context;
    const [x, P, F, H, Q, R] = [0, 1, 1, 1, 0, 1].map((value) => tm.matrix([value]));
    async function step(measured) {
      const scope = tm.newScope();
      const [f, h] = [F.in(scope), H.in(scope)];
      const predicted = f.matMul(x);
      const spread = f.matMul(P).matMul(f.t()).add(Q);
      const hp = h.matMul(spread);
      const gain = (await tm.linalg.solve(hp.matMul(h.t()).add(R), hp)).t();
      x.assign(predicted.add(gain.matMul(scope.matrix(measured).sub(h.matMul(predicted)))));
      P.assign(spread.sub(gain.matMul(hp)));
      scope[Symbol.dispose]();
    }
    const before = live();
    for (const measured of [2, 4, 6]) await step([measured]);
    await tm.wait();
    assert.ok(live() <= before);
    await assertNear(x, [3], 16);
    await assertNear(P, [0.25], 16);
  });

  testOfMany("a scope owns what every kind of operation makes from its matrices", async () => {
    const { tm } = context;
    const before = live();
    const scope = tm.newScope();
    const a = scope.matrix([[4, 0], [0, 1]]);
    const [cholesky, sparse] = [await tm.linalg.cholesky(a), await tm.sparse.fromDense(a)];
    const failed = await tm.sparse.cg((v) => v.scale(2), a, { maxSteps: 1, tolerance: 0 }).catch((error) => error.result);
    const made = [
      ...[a, scope.zeros(1, 1), scope.randomPermutation(2), tm.stack(a, a), a.topK(1).indices, await a.to(tm), tm.fft.shift(a)],
      ...[cholesky, await cholesky.update(a.col(0)), await cholesky.factor(), (await tm.linalg.eigh(a)).vectors, await tm.linalg.solveTriangular(a, a)],
      ...[sparse, sparse.t(), sparse.toDense(), await tm.sparse.cg(sparse, a), failed],
      scope.own(tm.sparse.diagonals(1, 1, [0], [[1]])),
      scope.fromPixels({ data: new Uint8Array(4), width: 1, height: 1 }),
    ];
    assert.equal(disposed(...made).indexOf(true), -1);
    scope.close();
    assert.equal(disposed(...made).indexOf(false), -1);
    await tm.wait();
    assert.ok(live() <= before);
  });

  test("tasks that run at once keep to their own scopes", async () => {
    const { tm } = context;
    const [shared, one] = [tm.matrix([2]), tm.matrix([1])];
    const [first, second] = [tm.newScope(), tm.newScope()];
    const task = async (scope) => (await tm.linalg.solve(shared.in(scope), one)).add(shared);
    const running = Promise.all([task(first), task(second)]);
    const bystander = shared.neg();
    const [x, y] = await running;
    const mixed = x.add(y);
    first.close();
    assert.deepEqual(disposed(x, y, mixed, shared, bystander), [true, false, false, false, false]);
    await assertRows(mixed, [[5]]);
    second.close();
    assert.deepEqual(disposed(y, mixed, shared, bystander), [true, true, false, false]);
  });

  test("what is kept passes to the nearest open scope around", () => {
    const outer = context.tm.newScope();
    const middle = outer.newScope();
    const inner = middle.newScope();
    middle.close();
    const [a, b] = inner.keep([inner.ones(1, 1), inner.ones(1, 1)]);
    outer.keep(b);
    inner.close();
    assert.deepEqual(disposed(a, b), [false, false]);
    const fromKept = b.neg();
    outer.close();
    assert.deepEqual(disposed(a, b, fromKept), [true, false, false]);
  });

  test("in gives a second handle on the same elements", async () => {
    const scope = context.tm.newScope();
    const m = context.tm.zeros(2, 1).batched(2);
    const handle = m.in(scope);
    handle.fill(3);
    assert.deepEqual([handle.count, m.link().in(scope).isLinked()], [2, true]);
    const sparse = context.tm.sparse.diagonals(1, 1, [0], [[2]]);
    const product = sparse.in(scope).matMul(m);
    await assertRows(product, [[6], [6]]);
    scope.close();
    assert.ok(product.disposed);
    await assertRows(sparse.matMul(m), [[6], [6]]);
  });

  test("a closed scope makes nothing, and disposes what arrives late", async () => {
    const { tm } = context;
    const scope = tm.newScope();
    const m = tm.ones(1, 1);
    const [reading, solving] = [m.in(scope).item(), tm.linalg.lu(m.in(scope))];
    assert.throws(() => scope.keep(solving), failure("argument", /await/));
    scope.close();
    scope.close();
    assert.deepEqual([await reading, (await solving).disposed], [1, true]);
    for (const use of [() => scope.ones(1, 1), () => m.in(scope), () => scope.own(m)]) assert.throws(use, failure("freed", /scope is closed/));
    assert.throws(() => m.in(tm), failure("argument", /newScope/));
    await assert.rejects(m.to(scope), failure("argument", /device/));
    await assertRows(m, [[1]]);
  });

  test("the two kinds of scope nest either way", async () => {
    const { tm } = context;
    const scope = tm.newScope();
    const a = scope.ones(1, 1);
    let temporary;
    const returned = tm.scope(() => (temporary = a.neg()).neg());
    assert.deepEqual(disposed(temporary, returned), [true, false]);
    async function task() {
      const own = tm.newScope();
      const b = own.matrix([7]);
      await tm.wait();
      return b.item().finally(() => own.close());
    }
    assert.equal(await tm.scope(() => task()), 7);
    scope.close();
    assert.ok(returned.disposed);
  });

  testOfMany("results of several matrices are disposed as one, and have the same keys", async () => {
    const { tm } = context;
    const { linalg } = tm;
    const a = tm.matrix([[4, 0], [0, 1]]);
    const [lu, qr] = [await linalg.lu(a), await linalg.qr(a)];
    const all = [
      [a.topK(1), "indices values"],
      [await linalg.svd(a), "s u v"],
      [await linalg.eigh(a), "values vectors"],
      [await lu.factors(), "l rows u"],
      [await qr.factors(), "q r"],
      [await linalg.logDetEach(a.batched(1)), "logAbs sign"],
      [await linalg.hessenberg(a), "h q"],
      [await tm.sparse.eigsh(a, 1), "residual steps values vectors"],
    ];
    for (const [i, [result, keys]] of all.entries()) {
      assert.equal(Reflect.ownKeys({ ...result }).sort().join(" "), keys);
      result[i % 2 ? "dispose" : Symbol.dispose]();
      assert.ok(Object.values(result).every((member) => typeof member === "number" || member.disposed), keys);
    }
    assert.ok(!a.disposed);
  });
});
