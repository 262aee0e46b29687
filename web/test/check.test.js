// Go's tests run the checks on every back end, and firefox.test.js runs them all through this call.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eachDevice } from "./devices.js";

eachDevice("check", (context) => {
  test("can be aborted", async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort();
    await assert.rejects(context.tm.check({ signal: controller.signal, onProgress }), { name: "AbortError" });
  });

  if (context.backend === "cpu") {
    test("reports on the device", async () => {
      const { passed, failures, report } = await context.tm.check();
      assert.deepEqual({ passed, failures }, { passed: true, failures: [] });
      assert.match(report, /^device: +cpu.*^limits: /ms);
    });
    return;
  }

  test("fails on a GPU whose kernels do nothing", async () => {
    const tm = await context.open();
    const { gpuDevice } = tm;
    const create = gpuDevice.createShaderModule.bind(gpuDevice);
    gpuDevice.createShaderModule = () => create({ code: "@compute @workgroup_size(1) fn main() {}" });
    const { passed, failures, report } = await tm.check();
    tm.close();
    assert.equal(passed, false);
    assert.ok(failures.some(({ check, problem }) => check === "LU, float32" && /elements are wrong/.test(problem)));
    assert.match(report, /^FAILED product, float64: /m);
  });
});
