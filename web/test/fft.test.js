// The Go suite checks the transforms. This checks that their arguments and results cross the boundary intact.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRows, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

/** Asserts a matrix's type and shape, and its data to within 16 epsilons of the largest number. */
async function assertData(matrix, type, shape, expected) {
  assert.deepEqual([matrix.type, ...matrix.shape], [type, ...shape]);
  const tolerance = 16 * (/64$/.test(matrix.real().type) ? 2 ** -52 : 2 ** -23) * Math.max(...expected.map(Math.abs));
  const actual = await matrix.data();
  assert.ok(expected.every((want, at) => Math.abs(actual[at] - want) <= tolerance), `got ${actual}, not ${expected}`);
}

eachDevice("fft", (context) => {
  test("a real matrix is transformed along either axis, and comes back", async () => {
    const { tm } = context;
    const x = tm.matrix([[-9, 1, 3]], { type: "float64" });
    const [full, half] = [tm.fft.fft(x, "perRow"), tm.fft.rfft(x.t(), "perColumn")];
    await assertData(full, "complex128", [1, 3], [-5, 0, -11, Math.sqrt(3), -11, -Math.sqrt(3)]);
    await assertData(half, "complex128", [2, 1], [-5, 0, -11, Math.sqrt(3)]);
    await assertData(tm.fft.ifft(full, "perRow"), "complex128", [1, 3], [-9, 0, 1, 0, 3, 0]);
    await assertData(tm.fft.irfft(half, 3, "perColumn"), "float64", [3, 1], [-9, 1, 3]);
  });

  test("a real spectrum has an inverse", async () => {
    const { tm } = context;
    await assertData(tm.fft.irfft(tm.matrix([[4, 2, 8]], { type: "float64" }), 4, "perRow"), "float64", [1, 4], [4, -1, 2, -1]);
  });

  test("a matrix is transformed along both axes", async () => {
    const { tm } = context;
    const x = tm.matrix([[1, 2], [3, 5]], { type: "float64" });
    const orthonormal = { orthonormal: true };
    await assertData(tm.fft.fft2(x), "complex128", [2, 2], [11, 0, -3, 0, -5, 0, 1, 0]);
    await assertData(tm.fft.ifft2(x), "complex128", [2, 2], [2.75, 0, -0.75, 0, -1.25, 0, 0.25, 0]);
    await assertData(tm.fft.rfft2(x, orthonormal), "complex128", [2, 2], [5.5, 0, -1.5, 0, -2.5, 0, 0.5, 0]);
    await assertData(tm.fft.irfft2(tm.fft.rfft2(x), 2), "float64", [2, 2], [1, 2, 3, 5]);
  });

  test("frequencies are listed and shifted", async () => {
    const { tm } = context;
    await assertData(tm.fft.realFrequencies(4, 0.5, { type: "float64" }), "float64", [3, 1], [0, 0.5, 1]);
    await assertData(tm.fft.frequencies(4), "float32", [4, 1], [0, 0.25, -0.5, -0.25]);
    const m = tm.matrix([[0, 1, 2], [3, 4, 5]]);
    await assertRows(tm.fft.shift(m), [[5, 3, 4], [2, 0, 1]]);
    await assertRows(tm.fft.inverseShift(m, "perRow"), [[1, 2, 0], [4, 5, 3]]);
  });

  test("bad arguments throw", () => {
    const { tm } = context;
    const m = tm.ones(2, 4);
    assert.throws(() => tm.fft.fft(m), failure("argument", /perRow/));
    assert.throws(() => tm.fft.fft(m, "all"), failure("argument", /one of "perRow", "perColumn"/));
    assert.throws(() => tm.fft.irfft(m, "perRow"), failure("argument"));
    assert.throws(() => tm.fft.irfft2(m), failure("argument", /integer/));
    assert.throws(() => tm.fft.fft2([[1, 2]]), failure("argument", /matrix/));
    assert.throws(() => tm.fft.rfft(m.complex(m), "perRow"), failure("type", /real/));
    assert.throws(() => tm.fft.fft2(tm.ones(2, 2, { type: "int32" })), failure("type", /int32/));
    assert.throws(() => tm.fft.frequencies(4, 1, { type: "int32" }), failure("type", /int32/));
  });
});
