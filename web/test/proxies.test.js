import assert from "node:assert/strict";
import { test } from "node:test";
import { computed, reactive, readonly, ref } from "vue";
import { assertRows, failure } from "./assertions.js";
import { eachDevice, longRuns } from "./devices.js";

/** Wraps each object that is read through it, as stores do that know nothing of Vue's exceptions. */
const deep = (target) =>
  new Proxy(target, {
    get(...read) {
      const value = Reflect.get(...read);
      return typeof value === "object" && value && !ArrayBuffer.isView(value) ? deep(value) : value;
    },
  });

const wrappers = {
  "Vue's ref": (value) => ref(value).value,
  "Vue's reactive": (value) => reactive({ value }).value,
  "Vue's readonly": (value) => readonly({ value }).value,
  "a forwarding proxy": (value) => new Proxy(value, {}),
  "a deep proxy": deep,
};

eachDevice("proxies", (context) => {
  // A software GPU takes long to compile the kernels of many solvers.
  const manyKernels = context.backend === "cpu" || longRuns;

  for (const [name, wrap] of Object.entries(wrappers)) {
    test(`matrices and devices work behind ${name}`, async () => {
      const tm = wrap(context.tm);
      const a = wrap(tm.matrix(wrap([[4, 0], [0, 1]]), wrap({ type: "float32" })));
      await assertRows(a.add(a).hStack(a), [[8, 0, 4, 0], [0, 2, 0, 1]]);
      await assertRows(await a.to(tm), [[4, 0], [0, 1]]);
      await assertRows(a.device.zeros(1, 1), [[0]]);
      await assertRows(wrap(tm.blas).dot(a.col(0), a.col(0)), [[16]]);
      await assertRows(wrap(tm.fft).shift(a), [[1, 0], [0, 4]]);
      assert.deepEqual([String(a), a.isBatch(), [...a.strides]], [`2×2 float32 matrix on ${context.backend}`, false, [2, 1]]);
      assert.equal(tm.fromPixels({ data: new Uint8Array(4), width: 1, height: 1 }).count, 3);
      assert.equal((await a.toPixels()).width, 2);
    });

    test(`solvers, sparse matrices and files work behind ${name}`, async () => {
      const tm = wrap(context.tm);
      const [a, b] = [wrap(tm.matrix([[4, 0], [0, 1]])), wrap(tm.matrix([4, 2]))];
      if (manyKernels) await assertRows(await wrap(await wrap(tm.linalg).lu(a)).solve(b), [[1], [2]]);
      await assertRows(await wrap(tm.linalg).solveTriangular(a, b), [[1], [2]]);
      const sparse = wrap(await wrap(tm.sparse).fromDense(a));
      assert.deepEqual([...(await wrap(sparse.t()).triplets()).values], [4, 1]);
      if (manyKernels) assert.ok(await (await wrap(tm.sparse).cg(sparse, b)).allClose(tm.matrix([1, 2])));
      const { matrix } = await wrap(tm.io).read(await wrap(tm.io).write(a, "npy"));
      await assertRows(matrix, [[4, 0], [0, 1]]);
    });

    test(`disposing, scopes and closing work behind ${name}`, async () => {
      const tm = wrap(await context.open());
      const a = tm.ones(1, 1);
      const kept = tm.scope(() => wrap(a.scale(2)));
      const scope = wrap(tm.newScope());
      const [dropped, saved] = [wrap(a).in(scope).neg(), scope.keep(wrap(scope.ones(1, 1)))];
      scope.close();
      wrap(a).dispose();
      assert.deepEqual([a, kept, dropped, saved].map((m) => m.disposed), [true, false, true, false]);
      assert.equal(tm.profile().liveBuffers, 2);
      tm.close();
      assert.throws(() => kept.t(), failure("closed"));
    });
  }

  test("Vue recomputes when a ref gets another matrix", async () => {
    const m = ref(context.tm.ones(1, 2));
    const total = computed(() => m.value.sum());
    await assertRows(total.value, [[2]]);
    m.value = m.value.scale(3);
    await assertRows(total.value, [[6]]);
  });
});
