// What holds for every operation of tilemat-solvers.wasm, which borrows the device from the library's module.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

eachDevice("the solvers' module", (context) => {
  const live = () => context.tm.profile().liveBuffers;
  /** Returns the diagonal matrix of 1 to n, whose greatest singular value is n. */
  const ramp = (n, tm = context.tm) => tm.scope(() => tm.arange(1, n + 1).diag());
  const greatest = async (a, options) => (await a.device.linalg.truncatedSVD(a, 1, options)).s;

  // The tests that count buffers come first, before there is garbage that might be collected meanwhile.
  test("leaves only its results, which belong to no scope", async () => {
    const { tm } = context;
    const [a, bad] = [ramp(40), tm.full(40, 40, NaN)];
    const before = live();
    const { u, s, v } = await tm.scope(() => tm.linalg.truncatedSVD(a.scale(2), 2));
    await assertNear(s, [80, 78], 160);
    assert.equal(live(), before + 3);
    for (const x of [u, s, v]) x.dispose();
    await assert.rejects(tm.linalg.truncatedSVD(bad, 2), failure("notFinite", /^truncatedSVD: /));
    await assert.rejects(tm.linalg.truncatedSVD(a, 0.5), failure("argument", /integer/));
    await assert.rejects(tm.linalg.eighGeneralized(a, "b"), failure("argument", /^eighGeneralized: expected a matrix, got the string/));
    assert.equal(live(), before);
    for (const x of [a, bad]) x.dispose();
  });

  test("reports progress, and stops when its signal aborts", async () => {
    const a = ramp(40);
    const reports = [];
    (await context.tm.linalg.nullSpace(a, { onProgress: (...report) => reports.push(report) })).dispose();
    assert.deepEqual(reports.at(-1), [100, 100]);

    const big = context.tm.randomNormal(1000, 1000, 1);
    const [before, controller] = [live(), new AbortController()];
    const work = context.tm.linalg.nullSpace(big, { signal: controller.signal, onProgress: () => controller.abort("enough") });
    await assert.rejects(work, (reason) => reason === "enough");
    await assert.rejects(greatest(a, { signal: controller.signal }), (reason) => reason === "enough");
    assert.equal(live(), before);
    for (const x of [a, big]) x.dispose();
  });

  test("takes the values at the call, from any view or link", async () => {
    const a = ramp(4);
    const views = [a, a.t(), a.link().scale(2), a.block(0, 0, 3, 2)];
    const results = views.map((view) => greatest(view));
    a.fill(0);
    for (const view of views) view.dispose();
    for (const [k, value] of [4, 4, 8, 2].entries()) await assertNear(await results[k], [value], 16);
  });

  test("counts in the device's profile, and keeps a GPU's matrices there", async () => {
    const { tm, backend } = context;
    const a = ramp(40);
    tm.clearProfile();
    await tm.linalg.eighGeneralized(a, a);
    const [entry, ...more] = tm.profile().operations.filter(({ name }) => name === "eighGeneralized");
    assert.deepEqual([entry.calls, more], [1, []]);
    assert.equal(tm.profile().primitives.some(({ name }) => /gemm/i.test(name)), backend !== "cpu");
  });

  test("refuses what the library's own operations refuse", async () => {
    const { tm } = context;
    const [a, gone, other] = [ramp(3), ramp(3), await context.open()];
    gone.dispose();
    await assert.rejects(tm.linalg.nullSpace(gone), failure("freed", /^nullSpace: a matrix was used/));
    await assert.rejects(tm.linalg.nullSpace(ramp(3, other)), failure("deviceMismatch"));
    await assert.rejects(tm.linalg.nullSpace(a.convert("int32")), failure("unsupported"));
    await assert.rejects(tm.linalg.nullSpace(a.gatherRows(tm.full(3, 1, 7, { type: "int32" }))), failure("index", /index 7/));
    for (const options of [5, { tolerance: "small" }, { signal: {} }, { onProgress: 1 }]) {
      await assert.rejects(tm.linalg.nullSpace(a, options), failure("argument", /^nullSpace: expected/));
    }
    other.close();
  });

  test("serves several devices at once, and outlives one that is closed midway", async () => {
    const other = await context.open();
    const closing = other.linalg.nullSpace(other.randomNormal(1000, 1000, 1), { onProgress: () => other.close() });
    const results = [5, 6].map((n) => greatest(ramp(n)));
    await assert.rejects(closing, failure("closed"));
    await assertNear(await results[0], [5], 24);
    await assertNear(await results[1], [6], 24);
    await assert.rejects(other.linalg.nullSpace(ramp(2)), failure("closed"));
  });

  test("takes batches of any count, and names the members that fail", async () => {
    const { tm } = context;
    const batch = tm.stack(ramp(2), tm.full(2, 2, NaN), ramp(2).scale(3));
    const { u, s } = await tm.linalg.truncatedSVD(batch, 1);
    assert.deepEqual([s.count, u.warning.code, s.warning.members, s.warning.causes], [3, "notFinite", [1], ["notFinite"]]);
    await assertNear(s.member(2), [6], 8);
    for (const count of [0, 1]) {
      const values = await greatest(batch.members(0, count));
      assert.deepEqual([values.isBatch(), values.count, (await values.data()).length], [true, count, count]);
    }
    assert.deepEqual((await tm.linalg.nullSpace(tm.zeros(0, 0))).shape, [0, 0]);
  });
});
