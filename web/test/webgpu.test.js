import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRows, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

// GPUBufferUsage and GPUMapMode are not global in Node.
const [mapRead, copyDst] = [1, 8];

async function readBuffer(device, buffer, bytes) {
  const staging = device.createBuffer({ size: bytes, usage: mapRead | copyDst });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, bytes);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(mapRead);
  return [...new Float32Array(staging.getMappedRange())];
}

eachDevice("sharing with WebGPU", (context) => {
  if (context.backend === "cpu") {
    test("the CPU has nothing to hand over", () => {
      assert.equal(context.tm.gpuDevice, undefined);
      assert.throws(() => context.tm.ones(1, 1).gpuBuffer(), failure("unsupported"));
    });
    return;
  }

  test("the caller reads a result from its GPUBuffer, on its own device", async () => {
    const gpuDevice = await (await context.gpu.requestAdapter()).requestDevice();
    const tm = await context.open({ gpuDevice });
    assert.equal(tm.gpuDevice, gpuDevice);
    const { buffer, ...layout } = tm.matrix([[1, 2], [3, 4]]).scale(2).row(1).t().gpuBuffer();
    assert.deepEqual(layout, { offset: 2, rowStride: 1, colStride: 2, conjugated: false });
    assert.deepEqual(await readBuffer(gpuDevice, buffer, 16), [2, 4, 6, 8]);

    tm.close();
    const again = await context.open({ gpuDevice });
    await assertRows(again.ones(1, 1), [[1]]);
    again.close();
    gpuDevice.destroy();
  });

  test("destroying the device mid-computation rejects the pending promises", async () => {
    const tm = await context.open();
    let m = tm.full(128, 128, 1 / 128);
    for (let i = 0; i < 8; i++) m = m.matMul(m);
    const pending = [m.data(), m.sum().item(), tm.wait()];
    tm.gpuDevice.destroy();
    await Promise.all(pending.map((promise) => assert.rejects(promise, failure("deviceLost"))));
    assert.throws(() => tm.ones(1, 1), failure("deviceLost"));
    tm.close();

    const again = await context.open();
    await assertRows(again.ones(1, 1), [[1]]);
    again.close();
  });
});
