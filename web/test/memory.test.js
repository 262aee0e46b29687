import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRows, failure } from "./assertions.js";
import { eachDevice, longRuns } from "./devices.js";

eachDevice("memory", (context) => {
  const live = () => context.tm.profile().liveBuffers;

  test("a scope disposes all but what it returns or keeps", async () => {
    const { tm } = context;
    const before = live();
    let dropped, kept;
    const { list } = tm.scope((scope) => {
      dropped = tm.ones(1, 1);
      kept = scope.keep(dropped.scale(2));
      return { list: [dropped.scale(3)] };
    });
    assert.deepEqual([dropped.disposed, kept.disposed, live() - before], [true, false, 2]);
    await assertRows(list[0], [[3]]);
    kept.dispose();
    list[0][Symbol.dispose]();
    assert.equal(live(), before);
  });

  test("what an inner scope keeps passes to the outer, and a throw still disposes", () => {
    const { tm } = context;
    const before = live();
    const fails = () => {
      assert.equal(tm.scope(() => tm.ones(1, 1)).disposed, false);
      throw new RangeError("mine");
    };
    assert.throws(() => tm.scope(fails), RangeError);
    assert.equal(live(), before);
  });

  test("a read outlives its scope, and an async scope is refused", async () => {
    const { tm } = context;
    const before = live();
    assert.equal(await tm.scope(() => tm.ones(2, 2).sum().item()), 4);
    assert.equal(live(), before);
    const copy = await tm.scope(() => tm.ones(1, 1).to(tm));
    await assertRows(copy, [[1]]);
    copy.dispose();
    assert.throws(() => tm.scope(async () => {}), failure("argument", /synchronous/));
  });

  test("a view keeps the storage of a disposed matrix", async () => {
    await assertRows(context.tm.scope(() => context.tm.matrix([[1, 2]]).t()), [[1], [2]]);
  });

  // A software GPU takes minutes over the full count.
  const steps = context.backend === "cpu" || longRuns ? 100_000 : 1000;
  test(`${steps} steps with a scope each keep memory bounded`, async () => {
    const tm = await context.open();
    const [x, w] = [tm.identity(4), tm.zeros(4, 4)];
    for (let step = 1; step <= steps; step++) {
      tm.scope(() => w.assign(w.add(x.matMul(x))));
      if (step % 1000 === 0) await tm.wait();
    }
    const { liveBuffers, peakBytes } = tm.profile();
    assert.equal(liveBuffers, 2);
    assert.ok(peakBytes <= 4096, `the peak is ${peakBytes} bytes`);
    assert.equal(await w.at(3, 3), steps);
    tm.close();
  });

  test("a result survives the growth of Go's heap", async () => {
    const result = await context.tm.matrix([[1, 2, 3]]).data();
    const host = await context.open({ device: "cpu" });
    host.zeros(8192, 8192);
    assert.deepEqual([...result], [1, 2, 3]);
    await assertRows(context.tm.matrix([[4]]), [[4]]);
    host.close();
  });
});
