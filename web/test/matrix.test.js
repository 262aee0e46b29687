// The Go suite checks the mathematics. This checks that every kind of argument
// and result crosses the boundary intact.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, assertRows } from "./assertions.js";
import { eachDevice } from "./devices.js";

const six = [[1, 2, 3], [4, 5, 6]];

eachDevice("matrices", (context) => {
  test("the product of prime sizes, on views, matches a plain loop", async () => {
    const { tm } = context;
    const [f, g] = [(i, j) => ((i * 7 + j * 3) % 11) - 5, (i, j) => ((i + j * 5) % 7) - 3];
    const product = tm.generate(40, 60, f).block(2, 1, 37, 53).matMul(tm.generate(29, 53, g).t());
    const dot = (i, j) => Array.from({ length: 53 }, (_, k) => f(i + 2, k + 1) * g(j, k)).reduce((x, y) => x + y);
    await assertRows(product, Array.from({ length: 37 }, (_, i) => Array.from({ length: 29 }, (_, j) => dot(i, j))));
  });

  test("ranges take their numbers and a type", async () => {
    const { tm } = context;
    await assertRows(tm.arange(0, 3), [[0], [1], [2]]);
    await assertRows(tm.arange(5, 0, -3, { type: "int32" }).mod(3), [[2], [2]]);
    await assertRows(tm.linspace(0, 1, 3), [[0], [0.5], [1]]);
  });

  test("an int32 mask selects among matrices of another type, and numbers beside them", async () => {
    const { tm } = context;
    const [mask, m] = [tm.matrix([[1, 0, 7]], { type: "int32" }), tm.matrix(six)];
    await assertRows(mask.select(m, 0.5), [[1, 0.5, 3], [4, 0.5, 6]]);
    await assertRows(mask.select(0.5, m), [[0.5, 2, 0.5], [0.5, 5, 0.5]]);
    assert.equal(mask.select(1, 2).type, "int32");
  });

  test("metrics and modes of convolution go by name", async () => {
    const { tm } = context;
    const [a, b] = [tm.matrix([[4, 0]]), tm.matrix([[0, 3]])];
    await assertRows(a.distances(b), [[5]]);
    await assertRows(a.distances(b, "squaredEuclidean"), [[25]]);
    await assertRows(a.distances(b, "cosine"), [[1]]);
    await assertRows(a.convolve(b), [[0, 12, 0]]);
    await assertRows(a.convolve(b, "same"), [[0, 12]]);
    await assertRows(a.convolve(b, "valid"), [[12]]);
    assert.throws(() => a.distances(b, "manhattan"), { code: "argument", message: /cosine/ });
  });

  test("a matrix describes itself", async () => {
    const m = context.tm.matrix(six).t();
    assert.deepEqual([m.shape, m.rows, m.cols, m.strides, m.type], [[3, 2], 3, 2, [1, 3], "float32"]);
    assert.equal(m.device, context.tm);
    assert.equal(`${m}`, `3×2 float32 matrix on ${context.backend}`);
    assert.equal(await m.scale(1.25).text({ precision: 2 }), "[1.2    5]\n[2.5  6.2]\n[3.8  7.5]");
  });

  test("each type travels in its array, bit for bit", async () => {
    const odd = [1.5, -0, NaN, Infinity, 2 ** -10, -3];
    for (const [type, data, cols] of [
      ["float32", Float32Array.from(odd), 3],
      ["float64", Float64Array.of(0.1, 5e-324, ...odd), 4],
      ["int32", Int32Array.of(2 ** 31 - 1, -(2 ** 31)), 1],
      ["float16", Float32Array.from(odd), 3],
      ["complex64", Float32Array.of(1, 2, 3, 4), 1],
      ["complex128", Float64Array.of(0.1, 2, 3, 4), 1],
    ]) {
      const m = context.tm.fromData(2, cols, data, { type });
      assert.equal(m.type, type);
      assert.deepEqual(await m.data(), data);
    }
    assert.equal(context.tm.fromData(1, 1, new Float64Array(1)).type, "float64");
  });

  test("matrix rounds once, to nearest", async () => {
    const { tm } = context;
    await assertRows(tm.matrix([[0.1]]), [[Math.fround(0.1)]]);
    await assertRows(tm.matrix([[1 + 2 ** -11 + 2 ** -40, 1, 2]], { type: "float16" }), [[1 + 2 ** -10, 1, 2]]);
    await assertRows(tm.matrix([[0.5, 1.5, -2.5, 2.6]], { type: "int32" }), [[0, 2, -2, 3]]);
  });

  test("half-precision data longer than a chunk", async () => {
    const data = Float32Array.from({ length: 150_001 }, (_, i) => i % 2039);
    assert.deepEqual(await context.tm.fromData(1, data.length, data, { type: "float16" }).data(), data);
  });

  test("a subarray keeps its offset, and is not needed once the call returns", async () => {
    const source = Float32Array.of(9, 1, 2, 9);
    const m = context.tm.fromData(1, 2, source.subarray(1, 3));
    source.fill(0);
    await m.readInto(source.subarray(2));
    assert.deepEqual([...source], [0, 0, 1, 2]);
  });

  test("a read gives the values at the time of the call", async () => {
    const m = context.tm.matrix(six);
    const before = m.toArray();
    m.fill(0);
    m.dispose();
    assert.deepEqual(await before, six);
  });

  test("empty matrices", async () => {
    const { tm } = context;
    await assertRows(tm.matrix([]), []);
    await assertRows(tm.matrix([[], []]).matMul(tm.zeros(0, 3)), [[0, 0, 0], [0, 0, 0]]);
  });

  test("constructors", async () => {
    const { tm } = context;
    await assertRows(tm.identity(2).hStack(tm.ones(2, 1), tm.full(2, 1, 7)), [[1, 0, 1, 7], [0, 1, 1, 7]]);
    await assertRows(tm.matrix([[2], [0]], { type: "int32" }).oneHot(3), [[0, 0, 1], [1, 0, 0]]);
    assert.deepEqual([...(await tm.randomPermutation(5, 1).values())].sort(), [0, 1, 2, 3, 4]);
    const draw = (seed) => tm.randomUniform(1, 4, seed).data();
    assert.deepEqual(await draw(2 ** 40), await draw(2n ** 40n));
    assert.notDeepEqual(await draw(2 ** 40), await draw(0));
    assert.ok(Math.abs(await tm.randomNormal(100, 100, 1).mean().item()) < 0.04, "within four standard errors");
  });

  test("scalars stand in for matrices", async () => {
    const m = context.tm.matrix(six);
    await assertRows(m.link().greater(3).select(m.link().mulElem(2), -1), [[-1, -1, -1], [8, 10, 12]]);
    await assertNear(m.row(0).tanh(), [1, 2, 3].map(Math.tanh), 8);
    await assertNear(m.row(0).atan2(-2), [1, 2, 3].map((y) => Math.atan2(y, -2)), 8);
  });

  test("writes go through views", async () => {
    const { tm } = context;
    const m = tm.zeros(2, 3);
    m.col(1).setData(Float32Array.of(1, 2));
    m.set(1, 2, 5);
    await assertRows(m, [[0, 1, 0], [0, 2, 5]]);
    m.setRows([1, 0], tm.matrix(six));
    m.gemm(2, tm.identity(2), tm.ones(2, 3), 1);
    await assertRows(m.takeRows(Int32Array.of(1, 0)), [[3, 4, 5], [6, 7, 8]]);
  });

  test("reductions take their axis and options", async () => {
    const m = context.tm.matrix([[1, NaN, 3], [4, 5, 9]]);
    assert.deepEqual(await m.sum().item(), NaN);
    await assertRows(m.sum("perRow", { skipNaN: true }), [[4], [18]]);
    await assertRows(m.sum("perColumn", { skipNaN: true }), [[5, 5, 12]]);
    await assertNear(m.row(1).var("all", { ddof: 1 }), [7], 8);
    assert.deepEqual(await m.row(1).argMax().data(), Int32Array.of(2));
    const norms = await Promise.all(["oneNorm", "infNorm"].map((kind) => m.row(1).norm(kind).item()));
    assert.deepEqual(norms, [9, 18]);
    assert.deepEqual([await m.arrayEqual(m), await m.arrayEqual(m, { equalNaN: true }), await m.contains(5)], [false, true, true]);
  });

  test("complex scalars are { re, im }", async () => {
    const { tm } = context;
    const z = tm.matrix([[{ re: 1, im: 2 }, 3]], { type: "complex64" }).scale({ re: 0, im: 1 });
    await assertRows(z, [[{ re: -2, im: 1 }, { re: 0, im: 3 }]]);
    assert.deepEqual(await z.h().at(0, 0), { re: -2, im: -1 });
    assert.deepEqual(await z.imag().complex(z.real()).data(), Float32Array.of(1, -2, 3, 0));
    assert.deepEqual(await z.real().convert("int32").data(), Int32Array.of(-2, 0));
  });

  test("a linked chain is one launch, and follows its source", async () => {
    const { tm } = context;
    const source = tm.matrix([[1, 2]]);
    const chain = source.link().add(1).scale(2).neg().abs().sub(3);
    source.fill(4);
    tm.clearProfile();
    const result = chain.copy();
    assert.deepEqual(tm.profile().operations.map(({ name, launches }) => [name, launches]), [["copy", 1]]);
    assert.deepEqual(tm.profile().primitives.map(({ name, launches }) => [name, launches]), [["map", 1]]);
    assert.equal(tm.profile().waits, 0);
    assert.ok(chain.isLinked());
    await assertRows(result, [[7, 7]]);
  });

  test("matrices move between devices that are open side by side", async () => {
    const other = await context.open({ device: "cpu" });
    const host = other.matrix(six);
    const moved = await host.to(context.tm);
    assert.equal(moved.device, context.tm);
    await assertRows(await host.matMulOn(context.tm, host.t()), [[14, 32], [32, 77]]);
    await host.copyFrom(moved.scale(2));
    assert.equal(await host.at(1, 2), 12);
    other.close();
    await assertRows(moved, six);
  });
});

eachDevice("devices", (context) => {
  test("only a device passes for one", async () => {
    const m = context.tm.identity(2);
    for (const other of [m, { session: m.session }, null, 3]) await assert.rejects(m.to(other), /a device that open returned/);
  });

  if (context.backend === "cpu") test("the CPU has its SIMD routines", () => assert.match(context.tm.device.name, /wasm SIMD/));
});
