// The mathematics is tested in Go. These tests cover the way there: each kind of argument, result and refusal.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { eachDevice } from "./devices.js";

const values = async (matrix) => [...(await matrix.data())].map((x) => x + 0); // −0 + 0 is 0

eachDevice("blas", (context) => {
  it("has every function of the Go package, bound to an operation", () => {
    const { blas } = context.tm;
    const source = ["level1_gen", "level2_gen", "level3_gen", "extra_gen", "view", "rotation"]
      .map((file) => readFileSync(new URL(`../../blas/${file}.go`, import.meta.url), "utf8"))
      .join("");
    const names = [...source.matchAll(/^func ([A-Z])(\w*)/gm)].map(([, initial, rest]) => initial.toLowerCase() + rest);
    assert.ok(names.length > 60);
    for (const name of names) assert.throws(() => blas[name](), { code: "argument" }, name);
  });

  it("takes views of raw data", async () => {
    const { tm } = context;
    const { blas } = tm;
    const data = tm.matrix([[NaN, 1, 2, NaN, 3, 4]]);
    const a = blas.general(blas.colMajor, data, 2, 2, 1, 3);
    const y = tm.matrix([[NaN, 7, NaN]]);
    blas.gemv(2, blas.op(blas.trans, a), tm.matrix([[1, 10]]), 0, blas.vector(y, 2, 0, -2));
    assert.deepEqual(await values(y), [86, 7, 42]);
    assert.equal(await blas.dot(a.col(0), a.col(1)).item(), 11);
    const index = blas.amax(a.row(0));
    assert.deepEqual([index.type, await index.item()], ["int32", 1]);
  });

  it("passes options, counts and complex scalars", async () => {
    const { tm } = context;
    const { blas } = tm;
    const x = tm.matrix([[2, 9, 10]]);
    blas.tbsv(blas.rowMajor, blas.lower, blas.noTrans, blas.nonUnit, 1, tm.matrix([[NaN, 2], [1, 4], [2, 2]]), x);
    assert.deepEqual(await values(x), [1, 2, 3]);
    const z = tm.matrix([[{ re: 1, im: 2 }]], { type: "complex64" });
    blas.scal({ re: 0, im: 1 }, z);
    assert.deepEqual(await values(z), [-2, 1]);
  });

  it("makes and applies rotations", async () => {
    const { tm } = context;
    const { blas } = tm;
    assert.deepEqual(blas.rotg(3, 4), { c: 0.6, s: 0.8, r: 5, z: 1 / 0.6 });
    assert.deepEqual(blas.rotg(3, { re: 0, im: 4 }), { c: 0.6, s: { re: 0, im: -0.8 }, r: { re: 5, im: 0 } });
    const rotation = blas.rotmg(1, 1, 4, 2);
    const pair = tm.matrix([[4], [2]]);
    blas.rotm(pair.row(0), pair.row(1), rotation);
    assert.deepEqual(await values(pair), [rotation.x1, 0]);
  });

  it("runs batches and convolutions", async () => {
    const { tm } = context;
    const { blas } = tm;
    const y = tm.zeros(1, 4);
    blas.axpyBatched([2, 3], tm.matrix([[1, 2, 3]]).colRange(0, 2), new Int32Array([1, 0]), y.colRange(0, 2), [0, 2]);
    assert.deepEqual(await values(y), [4, 6, 3, 6]);
    const window = { mode: blas.convolution, channels: 1, height: 2, width: 3, kernelHeight: 1, kernelWidth: 2 };
    assert.deepEqual(blas.output(window), [2, 2]);
    blas.convgemm(window, 1, tm.matrix([[1, 2, 3, 4, 5, 6]]), tm.matrix([[1, 10]]), y);
    assert.deepEqual(await values(y), [12, 23, 45, 56]);
  });

  it("refuses a bad argument by name, and leaves the target alone", async () => {
    const { tm } = context;
    const { blas } = tm;
    const a = tm.matrix([[1, 2], [3, 4]]);
    const y = tm.matrix([[5, 6]]);
    const whole = tm.matrix([[1, 2]], { type: "int32" });
    for (const [call, code, message] of [
      [() => blas.symv("upper", 1, a, y, 0, y), "argument", /^blas\.symv: .*uplo/],
      [() => blas.symv(blas.left, 1, a, y, 0, y), "argument", /uplo is 141/],
      [() => blas.axpy({ re: 1, im: 1 }, y, y), "type", /alpha/],
      [() => blas.axpy(1, [1, 2], y), "argument", /argument x/],
      [() => blas.axpy(1, tm.matrix([[1, 2]], { type: "float16" }), y), "type", /y is float32/],
      [() => blas.scal(2, whole), "unsupported", /x is int32/],
      [() => blas.gemv(1, a, tm.zeros(3, 1), 0, y), "shape", /x has length 3/],
      [() => blas.nrm2(a), "shape", /x is 2×2/],
      [() => blas.axpyBatched(["1"], y, [0], y, [0]), "argument", /alphas/],
      [() => blas.vector(y, 2, 0, 0), "argument", /inc/],
    ]) {
      assert.throws(call, { code, message });
    }
    assert.deepEqual(await values(y), [5, 6]);
  });
});
