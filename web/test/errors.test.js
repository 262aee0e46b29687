import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../dist/index.js";
import { assertRows, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

eachDevice("errors", (context) => {
  /** Defines a test after whose faults the device must still work. */
  const survives = (name, body) =>
    test(name, async () => {
      await body(context.tm);
      await assertRows(context.tm.ones(1, 2).matMul(context.tm.ones(2, 1)), [[2]]);
    });

  survives("a shape mismatch names the operation and the shapes", (tm) => {
    assert.throws(() => tm.zeros(2, 3).matMul(tm.zeros(2, 3)), failure("shape", /^matMul: .*2×3 by 2×3/));
    assert.throws(() => tm.matrix([[1, 2], [3]]), failure("shape", /row 1 has 1 elements/));
    assert.throws(() => tm.fromData(2, 2, new Float32Array(3)), failure("shape", /takes 4 numbers/));
    assert.throws(() => tm.zeros(-1, 2), failure("shape", /negative/));
  });

  survives("a mix of devices", async (tm) => {
    const other = await context.open();
    const foreign = other.zeros(1, 1);
    assert.throws(() => tm.zeros(1, 1).add(foreign), failure("deviceMismatch", /another device/));
    other.close();
    assert.throws(() => tm.zeros(1, 1).add(foreign), failure("closed"));
  });

  survives("use after dispose", async (tm) => {
    const m = tm.zeros(1, 1);
    m.dispose();
    const heir = tm.ones(1, 1); // takes over the handle's number
    m.dispose();
    assert.throws(() => m.t(), failure("freed", /^t: .*disposed/));
    assert.throws(() => heir.hStack(m), failure("freed"));
    await assert.rejects(m.data(), failure("freed"));
    await assertRows(heir, [[1]]);
  });

  survives("a matrix past the device's limit", (tm) => {
    const cols = Math.floor(tm.device.maxMatrixBytes / 4 / 1024) + 1;
    assert.throws(() => tm.zeros(1024, cols), failure("tooLarge", new RegExp(`1024×${cols}`)));
    assert.throws(() => tm.zeros(2 ** 40, 2 ** 40), failure("tooLarge"));
  });

  survives("nothing is converted silently", async (tm) => {
    const ints = tm.zeros(1, 1, { type: "int32" });
    assert.throws(() => tm.zeros(1, 1).add(ints), failure("type", /float32 and int32/));
    assert.throws(() => ints.add(0.5), failure("type", /^add: .*0\.5/));
    assert.throws(() => tm.matrix([[2 ** 31]], { type: "int32" }), failure("type"));
    assert.throws(() => ints.setData(new Float32Array(1)), failure("type", /Int32Array/));
    await assert.rejects(ints.readInto(new Float32Array(1)), failure("type"));
    assert.throws(() => tm.ones(1, 1, { type: "float16" }).divScalar(70000), failure("type", /70000 overflows float16/));
  });

  survives("a bare value is not taken for options, nor any length for an array", async (tm) => {
    const m = tm.ones(2, 2);
    assert.throws(() => m.std("all", 1), failure("argument", /^std: .*options, got the number 1/));
    await assert.rejects(m.text(3), failure("argument", /options/));
    await assert.rejects(m.data(AbortSignal.abort()), failure("argument", /options, got an AbortSignal/));
    assert.throws(() => m.takeRows({ length: -1 }), failure("argument", /an array of integers/));
    assert.throws(() => m.takeRows(new Array(2 ** 30)), failure("argument", /integers, got undefined/));
  });

  survives("an index that only the device can check fails the read", async (tm) => {
    const rows = tm.ones(2, 2).gatherRows(tm.matrix([[2]], { type: "int32" }));
    await assert.rejects(rows.data(), failure("index"));
  });

  survives("arguments of the wrong kind", async (tm) => {
    const m = tm.zeros(2, 2);
    const strange = [undefined, null, "1", 1n, Symbol("s"), {}, () => 0, true, Promise.resolve(m), [1n], [[null]]];
    for (const value of strange) {
      for (const use of [
        () => m.matMul(value), () => m.add(value), () => m.row(value), () => m.scale(value), () => m.hStack(value),
        () => m.takeRows(value), () => m.convert(value), () => m.setData(value), () => tm.matrix(value),
        () => tm.fromData(1, 1, value), () => tm.zeros(value, 1),
      ]) {
        assert.throws(use, failure("argument", /expected/));
      }
      await assert.rejects(m.to(value), failure("argument"));
      await assert.rejects(m.at(value, 0), failure("argument"));
    }
    assert.throws(() => m.row(0.5), failure("argument", /integer, got 0.5/));
    assert.throws(() => m.sum(0), failure("argument", /"perRow"/));
    assert.throws(() => tm.zeros(1, 1, { type: "double" }), failure("argument", /"float64"/));
    assert.throws(() => tm.zeros(1, 1, "float64"), failure("argument", /type:/));
    assert.throws(() => tm.randomUniform(1, 1, -1), failure("argument", /seed/));
    assert.throws(() => m.add(m.data()), failure("argument", /await/));
  });

  survives("thousands of errors do not wear the program out", (tm) => {
    const m = tm.zeros(2, 3);
    for (let i = 0; i < 3000; i++) assert.throws(() => (i % 2 ? m.matMul(m) : m.row("x")));
  });

  survives("an aborted read rejects with the signal's reason", async (tm) => {
    const reason = new Error("enough");
    await assert.rejects(tm.ones(1, 1).data({ signal: AbortSignal.abort(reason) }), (error) => error === reason);
    await assert.rejects(tm.ones(1, 1).data({ signal: {} }), failure("argument", /AbortSignal/));
    if (context.backend === "cpu") return; // its reads never wait
    const controller = new AbortController();
    const reading = tm.ones(1, 1).data({ signal: controller.signal });
    controller.abort(reason);
    await assert.rejects(reading, (error) => error === reason);
  });

  test("closing ends pending reads and later calls", async () => {
    const tm = await context.open();
    const m = tm.ones(1, 1);
    const reading = m.data();
    tm.close();
    tm.close();
    await (context.backend === "cpu" ? reading : assert.rejects(reading, failure("closed")));
    assert.throws(() => m.t(), failure("closed"));
    await assert.rejects(tm.wait(), failure("closed"));
    m.dispose();
  });
});

test("a device that is named is refused, never swapped", async () => {
  const gpu = { requestAdapter: async () => null };
  await assert.rejects(open({ device: "webgpu", gpu }), failure("unavailable", /adapter/));
  await assert.rejects(open({ device: "cuda" }), failure("unavailable", /unknown device "cuda"/));
  await assert.rejects(open("cpu"), failure("argument", /device:/));
});

test("the default choice says why it passes WebGPU over", async () => {
  for (const [requestAdapter, reason] of [
    [async () => null, /adapter/],
    [() => Promise.reject(new Error("blocked by policy")), /blocked by policy/],
  ]) {
    const tm = await open({ gpu: { requestAdapter } });
    assert.equal(tm.device.backend, "cpu");
    assert.match(tm.device.passedOver.find(({ name }) => name === "webgpu").reason, reason);
    tm.close();
  }
});
