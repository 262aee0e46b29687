// The Go suite checks sorting and indexing. This checks that their options and results cross the boundary.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRows, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

eachDevice("order and indexing", (context) => {
  const sample = () => context.tm.matrix([[3, NaN, 1, 3], [0, -2, 8, 4]]);

  test("sorting takes its options", async () => {
    const m = sample();
    await assertRows(m.sort("perRow", { descending: true }), [[3, 3, 1, NaN], [8, 4, 0, -2]]);
    await assertRows(m.argSort(), [[5, 4, 2, 0], [3, 7, 6, 1]]);
    await assertRows(m.quantiles([0.25, 1], "perRow", { skipNaN: true }), [[2, 3], [-0.5, 8]]);
    await assertRows(m.row(0).sort().searchSorted(m.col(0), { right: true }), [[3], [0]]);
    assert.throws(() => m.quantiles(["0.5"]), failure("argument", /expected numbers/));
    assert.throws(() => m.topK(9), failure("argument", /topK: k is 9/));
  });

  test("a scope owns both results of topK", async () => {
    let indices;
    const values = context.tm.scope(() => {
      const best = sample().topK(2, "perRow", { smallest: true });
      ({ indices } = best);
      assert.equal(indices.type, "int32");
      return best.values;
    });
    await assertRows(values, [[1, 3], [-2, 0]]);
    assert.ok(indices.disposed);
  });

  test("results whose shape depends on the data are awaited", async () => {
    const m = sample();
    await assertRows(await m.row(0).unique(), [[1], [3], [NaN]]);
    await assertRows(await m.greater(3).nonzero(), [[6], [7]]);
    await assertRows(await m.filterRows(m.argMax("perRow").equal(2)), [[0, -2, 8, 4]]);
    const [x, mask] = [sample(), context.tm.matrix([[0, 1]])];
    const filtering = x.filterRows(mask);
    x.fill(9);
    await assertRows(await filtering, [[0, -2, 8, 4]]);
    await assert.rejects(m.filterRows(m), failure("shape", /filterRows: the mask/));
    await assert.rejects(m.unique({ signal: AbortSignal.abort() }), { name: "AbortError" });
  });

  test("tril and triu keep to the main diagonal unless told", async () => {
    await assertRows(context.tm.ones(2, 2).tril().add(context.tm.ones(2, 2).triu(1)), [[1, 1], [1, 1]]);
  });

  test("pad takes a mode or a value", async () => {
    const m = context.tm.matrix([[1, 2, 3]]);
    for (const [mode, before] of Object.entries({ constant: [0, 0], edge: [1, 1], reflect: [3, 2], symmetric: [2, 1], wrap: [2, 3] })) {
      await assertRows(m.pad(0, 0, 2, 0, { mode }), [[...before, 1, 2, 3]]);
    }
    await assertRows(m.pad(0, 0, 0, 1, { value: 9 }), [[1, 2, 3, 9]]);
    assert.throws(() => m.pad(1, 1, 1, 1, { mode: "edge", value: 9 }), failure("argument", /only the constant mode/));
    assert.throws(() => m.pad(1, 1, 1, 1, { mode: "mirror" }), failure("argument", /"reflect"/));
  });
});
