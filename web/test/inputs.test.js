// The forms in which data, seeds and tolerances may be given.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRows, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

eachDevice("inputs", (context) => {
  const check = async (m, type, rows) => assert.deepEqual([m.type, await m.toArray()], [type, rows]);

  test("every typed array gives a type that holds its values", async () => {
    const { tm } = context;
    for (const [kind, value, type] of [
      [Int8Array, -128, "int32"],
      [Uint8Array, 255, "int32"],
      [Uint8ClampedArray, 255, "int32"],
      [Int16Array, -32768, "int32"],
      [Uint16Array, 65535, "int32"],
      [Int32Array, 2 ** 31 - 1, "int32"],
      [Uint32Array, 2 ** 32 - 1, "float64"],
      [BigInt64Array, -(2n ** 40n) - 1n, "float64"],
      [BigUint64Array, 2n ** 53n, "float64"],
      [Float32Array, 0.5, "float32"],
      [Float64Array, 0.1, "float64"],
      ...(globalThis.Float16Array ? [[globalThis.Float16Array, 0.5, "float16"]] : []),
    ]) {
      const data = kind.of(value, value, value).subarray(1);
      await check(tm.fromData(1, 2, data), type, [[Number(value), Number(value)]]);
      await check(tm.matrix(data), type, [[Number(value)], [Number(value)]]);
      await check(tm.matrix([data], { type: "float64" }), "float64", [[Number(value), Number(value)]]);
    }
  });

  test("a type that is asked for converts the data", async () => {
    const { tm } = context;
    await check(tm.fromData(1, 1, Float64Array.of(0.1), { type: "float32" }), "float32", [[Math.fround(0.1)]]);
    await check(tm.fromData(1, 1, Float32Array.of(0.1), { type: "float64" }), "float64", [[Math.fround(0.1)]]);
    await check(tm.fromData(1, 2, Float32Array.of(1.5, -2.75), { type: "int32" }), "int32", [[2, -3]]);
    await check(tm.fromData(1, 1, Uint8Array.of(200), { type: "float16" }), "float16", [[200]]);
    await check(tm.fromData(1, 1, Int16Array.of(1, 2), { type: "complex128" }), "complex128", [[{ re: 1, im: 2 }]]);
    await check(tm.matrix(BigInt64Array.of(2n ** 53n + 1n), { type: "float64" }), "float64", [[2 ** 53]]);
    const sparse = tm.sparse.fromTriplets(1, 2, BigInt64Array.of(0n), Uint8Array.of(1), BigInt64Array.of(5n));
    await assertRows(sparse.toDense(), [[0, 5]]);
  });

  test("plain arrays and vectors", async () => {
    const { tm } = context;
    await check(tm.matrix([1, 2]), "float32", [[1], [2]]);
    await check(tm.matrix([1, { re: 2, im: 3 }], { type: "complex64" }), "complex64", [[{ re: 1, im: 0 }], [{ re: 2, im: 3 }]]);
    await check(tm.fromData(2, 2, [1, 2, 3, 4]), "float32", [[1, 2], [3, 4]]);
    await check(tm.fromData(1, 1, [0.1], { type: "float64" }), "float64", [[0.1]]);
    for (const data of [[1, 2], [{ re: 1, im: 2 }]]) await assertRows(tm.fromData(1, 1, data, { type: "complex64" }), [[{ re: 1, im: 2 }]]);
    assert.deepEqual([tm.matrix([]).shape, tm.matrix(new Float32Array(0)).shape], [[0, 0], [0, 1]]);
    const m = tm.zeros(1, 2);
    for (const data of [[1, 2], Uint8Array.of(3, 4), Int32Array.of(5, 2 ** 24)]) {
      m.setData(data);
      await assertRows(m, [[...data]]);
    }
  });

  test("nothing is lost in silence", () => {
    const { tm } = context;
    assert.throws(() => tm.matrix(BigInt64Array.of(2n ** 53n + 1n)), failure("type", /BigInt64Array.*type: "float64"/));
    assert.throws(() => tm.fromData(1, 1, Uint32Array.of(2 ** 31), { type: "int32" }), failure("type", /does not fit/));
    assert.throws(() => tm.fromData(1, 1, Float32Array.of(NaN), { type: "int32" }), failure("type", /does not fit/));
    assert.throws(() => tm.zeros(1, 1).setData(Float64Array.of(0.1)), failure("type", /Float64Array/));
    assert.throws(() => tm.zeros(1, 1).setData(Int32Array.of(2 ** 24 + 1)), failure("type", /Int32Array/));
    assert.throws(() => tm.fromData(2, 2, [1, 2, "3", 4]), failure("argument", /a number at \(1, 0\), got the string/));
    assert.throws(() => tm.fromData(2, 2, [1, 2, 3]), failure("shape", /takes 4 numbers/));
    assert.throws(() => tm.matrix([1, null]), failure("argument", /got null/));
    assert.throws(() => tm.matrix(new DataView(new ArrayBuffer(4))), failure("argument", /DataView/));
  });

  test("a seed may be left out, or stand among the options", async () => {
    const { tm } = context;
    for (const name of ["randomUniform", "randomNormal"]) {
      assert.notDeepEqual(await tm[name](2, 2).data(), await tm[name](2, 2).data());
      assert.deepEqual(await tm[name](2, 2, { seed: 7 }).data(), await tm[name](2, 2, 7).data());
      assert.deepEqual([tm[name](1, 1, { type: "float64" }).type, tm[name](1, 1, undefined, { type: "float64" }).type], ["float64", "float64"]);
      assert.throws(() => tm[name](1, 1, null), failure("argument", /seed/));
    }
    assert.notDeepEqual(await tm.randomPermutation(30).data(), await tm.randomPermutation(30).data());
    assert.deepEqual(await tm.randomPermutation(30, { seed: 7n }).data(), await tm.randomPermutation(30, 7).data());
  });

  test("allClose has NumPy's tolerances by default", async () => {
    const close = (a, b, ...rest) => context.tm.matrix([a]).allClose(context.tm.matrix([b]), ...rest);
    assert.deepEqual([await close(1.000005, 1), await close(1.00002, 1), await close(5e-9, 0), await close(2e-8, 0)], [true, false, true, false]);
    assert.deepEqual([await close(1.05, 1, 0.1), await close(1.05, 1, { rtol: 0.1 }), await close(0.05, 0, { atol: 0.1 })], [true, true, true]);
    assert.deepEqual([await close(5e-9, 0, 0, 0), await close(NaN, NaN), await close(NaN, NaN, { equalNaN: true })], [false, false, true]);
  });
});
