// What holds for every operation of tilemat-solvers.wasm, which borrows the device from the library's module.
// The triangular solve stands for them all, as it has the fewest kernels to compile.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRows, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

eachDevice("the solvers' module", (context) => {
  const live = () => context.tm.profile().liveBuffers;
  const lower = (tm = context.tm) => tm.matrix([[2, 0], [4, 8]]);
  const right = (tm = context.tm) => tm.matrix([[2], [20]]);
  const solve = (a, b, options) => context.tm.linalg.solveTriangular(a, b, options);

  // This comes first, before there is garbage that might be collected while it counts.
  test("leaves only its result, which belongs to no scope", async () => {
    const { tm } = context;
    const [a, b] = [lower(), right()];
    const before = live();
    const x = await tm.scope(() => solve(a, right()));
    await assertRows(x, [[1], [2]]);
    assert.equal(live(), before + 1);
    x.dispose();
    await assert.rejects(tm.scope(() => solve(tm.full(2, 2, NaN), b)), failure("notFinite", /^solveTriangular: /));
    await assert.rejects(solve(a, "b"), failure("argument", /^solveTriangular: expected a matrix, got the string/));
    await assert.rejects(tm.linalg.solveBanded(0.5, 0, a, b), failure("argument", /integer/));
    const controller = new AbortController();
    const aborted = solve(a, b, { signal: controller.signal });
    controller.abort("enough");
    await assert.rejects(aborted, (reason) => reason === "enough");
    assert.equal(live(), before);
    for (const m of [a, b]) m.dispose();
  });

  test("takes the values at the call, from any view or link, and runs several calls at once", async () => {
    const [a, b] = [lower(), right()];
    const views = [a, a.t(), a.link().scale(2)];
    const results = views.map((view) => solve(view, b));
    a.fill(0);
    for (const m of [...views, b]) m.dispose();
    for (const [k, rows] of [[[1], [2]], [[-4], [2.5]], [[0.5], [1]]].entries()) await assertRows(await results[k], rows);
  });

  test("reports progress, counts in the profile, and has a GPU do the work", async () => {
    const { tm, backend } = context;
    const [a, b, reports] = [lower(), right(), []];
    tm.clearProfile();
    await solve(a, b, { onProgress: (...report) => reports.push(report) });
    assert.deepEqual(reports.at(-1), [100, 100]);
    const { operations, primitives } = tm.profile();
    assert.deepEqual(operations.map(({ name, calls }) => [name, calls]), [["solveTriangular", 1]]);
    assert.equal(primitives.some(({ name }) => name === "triangular solve"), backend !== "cpu");
  });

  test("refuses what the library's own operations refuse", async () => {
    const { tm } = context;
    const [a, b, gone, other] = [lower(), right(), lower(), await context.open()];
    gone.dispose();
    await assert.rejects(solve(gone, b), failure("freed", /^solveTriangular: a matrix was used/));
    await assert.rejects(solve(lower(other), b), failure("deviceMismatch"));
    await assert.rejects(solve(a, tm.matrix([[2], [20]], { type: "float64" })), failure("type"));
    await assert.rejects(solve(a, b.gatherRows(tm.matrix([[0], [7]], { type: "int32" }))), failure("index", /index 7/));
    for (const options of [5, { tolerance: "small" }, { signal: {} }, { onProgress: 1 }]) {
      await assert.rejects(solve(a, b, options), failure("argument", /^solveTriangular: expected/));
    }
    const pending = other.linalg.solveTriangular(lower(other), right(other));
    other.close();
    await assert.rejects(pending, failure("closed"));
    await assert.rejects(other.linalg.solveTriangular(a, b), failure("closed"));
  });

  test("takes batches of any count, and names the members that fail", async () => {
    const { tm } = context;
    const batch = tm.matrix([[2, 0], [4, 8], [0, 0], [0, 1]]).batched(2);
    const x = await solve(batch, right());
    assert.deepEqual([x.warning.code, x.warning.members, x.warning.causes], ["singular", [1], ["singular"]]);
    await assertRows(x, [[1], [2], [NaN], [NaN]]);
    for (const count of [0, 1]) {
      const some = await solve(batch.members(0, count), right());
      assert.deepEqual([some.isBatch(), some.count, (await some.data()).length], [true, count, 2 * count]);
    }
    assert.deepEqual((await solve(tm.zeros(0, 0), tm.zeros(0, 3))).shape, [0, 3]);
  });
});
