// The Go suite checks each operation on batches. This checks that a batch crosses the boundary intact.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRows, failure } from "./assertions.js";
import { eachDevice, openDevice } from "./devices.js";

const describe = (m) => [m.isBatch(), m.count, ...m.shape];

eachDevice("batches", (context) => {
  const counting = (count, options) => context.tm.generate(count, 4, (i, j) => 4 * i + j, options).rowsAsMembers(2, 2);

  test("a batch describes itself, and is taken apart", async () => {
    const { tm } = context;
    const b = tm.generate(6, 2, (i, j) => 2 * i + j).batched(3);
    assert.deepEqual([b, b.member(1), b.members(1, 2), b.members(1, 1), b.stacked(), b.asRows()].map(describe), [
      [true, 3, 2, 2], [false, 1, 2, 2], [true, 1, 2, 2], [true, 0, 2, 2], [false, 1, 6, 2], [false, 1, 3, 4],
    ]);
    assert.equal(`${b}`, `batch of 3 2×2 float32 matrices on ${context.backend}`);
    assert.equal(await b.members(0, 2).row(1).text(), "member 0:\n[2  3]\nmember 1:\n[6  7]");
    await assertRows(tm.stack(b.member(2), b.members(0, 1)), [[8, 9], [10, 11], [0, 1], [2, 3]]);
    await assertRows(b.t().asRows().sum("perColumn"), [[12, 18, 15, 21]]);
  });

  test("operations work on each member", async () => {
    const plain = context.tm.matrix([[1, 2], [3, 5]]);
    for (const operation of [
      (m) => m.matMul(m.t()).sub(plain).less(50),
      (m) => plain.matMul(m).argMax("perRow"),
      (m) => m.link().scale(2).add(1).sum(),
      (m) => m.complex(plain).h().imag().convert("float64"),
    ]) {
      for (const count of [0, 1, 3]) {
        const b = counting(count);
        const members = await Promise.all(Array.from({ length: count }, (_, i) => operation(b.member(i)).toArray()));
        assert.deepEqual(describe(operation(b)), [true, count, ...operation(plain).shape]);
        await assertRows(operation(b), members.flat());
      }
    }
    const traces = await counting(70_000).trace().data();
    assert.deepEqual([traces.length, traces.at(-1)], [70_000, 8 * 69_999 + 3]);
  });

  test("data of each type travels one member after another", async (t) => {
    const host = await openDevice("cpu");
    t.after(() => host.close());
    for (const type of ["float32", "float64", "complex64", "complex128", "int32", "float16"]) {
      for (const count of [0, 1, 3]) {
        const b = counting(count, { type }).t();
        const data = (await b.data()).reverse();
        b.setData(data);
        const moved = await b.to(host);
        assert.deepEqual(describe(moved), [true, count, 2, 2]);
        const back = data.map(() => 0);
        await moved.readInto(back);
        assert.deepEqual(back, data);
      }
    }
  });

  test("what cannot take a batch says so", async (t) => {
    const { tm } = context;
    const b = counting(3);
    await assert.rejects(b.sum().item(), failure("shape", /batch.*Data/));
    await assert.rejects(b.at(0, 0), failure("shape", /batch.*Member/));
    await assert.rejects(b.matMulOn(tm, b), failure("shape", /batch.*MatMul/));
    await assert.rejects(b.readInto(new Float32Array(4)), failure("shape", /batch of 3 .* takes 12/));
    assert.throws(() => b.gpuBuffer(), failure("shape", /Stacked/));
    assert.throws(() => tm.blas.gemm(1, b, b, 0, b), failure("shape", /batch.*Gemm/));
    assert.throws(() => b.add(counting(2)), failure("shape", /3 and 2 members/));
    assert.throws(() => b.t().stacked().fill(0), failure("readOnly"));
    assert.throws(() => tm.stack(), failure("argument"));
    assert.throws(() => tm.stack([b]), failure("argument"));
    const other = await openDevice("cpu");
    t.after(() => other.close());
    assert.throws(() => other.stack(b), failure("deviceMismatch"));
  });
});
