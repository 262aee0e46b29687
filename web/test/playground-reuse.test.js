// Runs programs one after another, and checks what the playground keeps between them and what it does not.
import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { skipWithoutChromium } from "./chromium.js";
import { linkTo, timeout, usePlayground } from "./playground.js";

/** Shows which worker it runs in, as each has its own origin of time, and what the device holds. */
const probe = `const { liveBytes, peakBytes, operations } = tm.profile();
  show({ worker: performance.timeOrigin, liveBytes, peakBytes, operations: operations.length }, { title: "probe" });`;

async function look(playground) {
  await playground.run(probe);
  return playground.facts("probe");
}

describe("one run after another", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });

  test("a worker is kept, and each run finds its device empty", async () => {
    const playground = await visit();
    const fresh = await look(playground);
    const programs = {
      "const a = tm.identity(50); await tm.linalg.lu(a); await tm.linalg.svd(a.t()); a.link().exp();": /^$/,
      "await tm.io.read(new Blob(['1,2'])); tm.zeros = tm.device.name = undefined;": /^$/,
      "using s = tm.newScope(); using svd = await tm.linalg.svd(s.identity(9)); s.keep(svd.u); using more = new DisposableStack();": /^$/,
      "const s = tm.newScope(); await tm.linalg.lu(s.identity(9)); await tm.linalg.expm(tm.ones(2, 2).in(s.newScope()));": /^$/,
      "using s = tm.newScope(); s.ones(9, 9); throw new Error('within');": /within/,
      "tm.zeros(9, 9).matMul(tm.zeros(2, 2));": /matMul/,
      "let = = 1;": /SyntaxError/,
      "tm.zeros(9, 9); Promise.reject(new Error('stray')); await new Promise(() => {});": /stray/,
    };
    for (const [code, outcome] of Object.entries(programs)) {
      await playground.start(code);
      assert.match(await playground.outcome(), outcome);
      assert.deepEqual(await look(playground), fresh, code);
    }
  });

  test("further devices are emptied too, and two in one run stay apart", async () => {
    const playground = await visit();
    const { worker } = await look(playground);
    for (const ending of ["", "first.close();", "first.zeros(1, 1).dispose(); await open({ device: 'cpu', timing: true });", ""]) {
      await playground.run(`const [first, second] = [await open({ device: "cpu" }), await open({ device: "cpu" })];
        first.ones(99, 99);
        show({ worker: performance.timeOrigin, first: first.profile().liveBuffers, second: second.profile().liveBuffers }, { title: "live" });
        ${ending}`);
      assert.deepEqual(await playground.facts("live"), { worker, first: 1, second: 0 });
    }
  });

  test("timers, sliders and waiting outputs end with their run", async () => {
    const playground = await visit();
    const { worker } = await look(playground);
    await playground.run(`setInterval(() => console.log("interval"), 5);
      (function again() { console.log("timeout"); setTimeout(again, 5); })();
      (async () => { for (;;) await show({ old: 1 }, { title: "animation" }); })();
      await slider("Knob", { min: 0, max: 1 }, (value) => { if (value) throw new Error("the old slider"); });`);
    await playground.start(`await new Promise((resolve) => slider("Knob", { min: 0, max: 1 }, (value) => value && setTimeout(resolve, 100)));
      ${probe}`);
    await playground.page.getByRole("slider").fill("1");
    await playground.finished();
    assert.equal((await playground.facts("probe")).worker, worker);
    assert.deepEqual(await playground.page.locator("#output > *").evaluateAll((all) => all.map((e) => e.querySelector("h3")?.textContent)), ["Knob", "probe"]);
  });

  test("a kept worker sees the files that the page has now", async () => {
    const playground = await visit();
    const { page } = playground;
    const { worker } = await look(playground);
    for (const value of [1, 2]) {
      await page.setInputFiles("#picker", { name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(`${value}\n`) });
      await playground.run('show(await load("a.csv"), { title: "a.csv" });');
      assert.deepEqual(await playground.cells("a.csv"), [[value]]);
    }
    await page.getByLabel("Remove a.csv").click();
    await playground.run('show({ worker: performance.timeOrigin, files: files.length }, { title: "left" });');
    assert.deepEqual(await playground.facts("left"), { worker, files: 0 });
  });

  test("a program that may have left something behind costs the worker", async () => {
    const playground = await visit();
    let { worker } = await look(playground);
    const programs = [
      "tm.close();",
      "setTimeout(() => { console.log('stuck'); for (;;); }, 500);",
      "(async () => { for (;;) await new Blob(['x']).text(); })();",
      "globalThis.left = 1;",
      "Math.random = () => 0;",
      "Object.getPrototypeOf(tm.zeros(1, 1)).t = undefined;",
      "Object.getPrototypeOf(tm.newScope()).close = undefined;",
      "new BroadcastChannel('x').onmessage = () => show('late');",
    ];
    for (const code of programs) {
      await playground.run(code);
      if (code.includes("stuck")) await playground.page.locator(".log").waitFor();
      const before = worker;
      ({ worker } = await look(playground));
      assert.notEqual(worker, before, code);
    }
  });

  test("so do Stop, an unfinished run and another choice of device", async () => {
    const playground = await visit();
    const { page } = playground;
    let { worker } = await look(playground);
    const events = {
      stop: () => page.click("#stop"),
      unfinished: () => playground.start("console.log('begun'); for (;;);").then(() => page.locator(".log").waitFor()),
      device: () => page.getByLabel("Device").selectOption("cpu"),
      timing: () => page.locator("#timing").evaluate((box) => box.click()),
    };
    for (const [name, cause] of Object.entries(events)) {
      await cause();
      const before = worker;
      ({ worker } = await look(playground));
      assert.notEqual(worker, before, name);
    }
  });

  test("shared code has a worker to itself, which ends when the visitor leaves it", async () => {
    const playground = await visit();
    const { page } = playground;
    const workers = [(await look(playground)).worker];
    await page.evaluate((hash) => (location.hash = hash), linkTo(probe));
    await page.locator("#sheet-notice").waitFor();
    for (let i = 0; i < 2; i++) workers.push((await look(playground)).worker);
    const ended = once(playground.worker(), "close");
    await page.click('nav a[href="#draft"]');
    await ended;
    workers.push((await look(playground)).worker);
    assert.equal(new Set(workers).size, 4);
  });

  test("the latest run marks its stages on the performance timeline", async () => {
    const playground = await visit();
    for (let i = 0; i < 2; i++) await playground.run("show(1); show(2);");
    const marks = await playground.page.evaluate(() => performance.getEntriesByType("mark").map(({ name }) => name));
    assert.deepEqual(marks, ["run-started", "device-ready", "first-output", "run-finished"]);
  });
});

describe("kernels on WebGPU", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: true });

  async function visitOn(device) {
    const playground = await visit();
    await playground.page.getByLabel("Device").selectOption(device);
    return playground;
  }

  for (const [picked, device] of [["webgpu", "tm"], ["cpu", 'await open({ device: "webgpu" })']]) {
    test(`a second run compiles nothing on ${device}`, async () => {
      const playground = await visitOn(picked);
      const runs = [];
      for (let i = 0; i < 2; i++) {
        await playground.run(`const gpu = ${device};
          const { liveBytes } = gpu.profile();
          const sum = await gpu.ones(3, 3).scale(2).sum().item();
          show({ liveBytes, sum, compilations: gpu.profile().compilations }, { title: "run" });`);
        runs.push(await playground.facts("run"));
      }
      assert.ok(runs[0].compilations > 0);
      assert.deepEqual(runs[1], { liveBytes: 0, sum: 18, compilations: 0 });
    });
  }

  test("a device that was lost between runs is replaced", async () => {
    const playground = await visitOn("webgpu");
    const { worker } = await look(playground);
    await playground.worker().evaluate("tm.gpuDevice.destroy(), tm.gpuDevice.lost.then(() => {})");
    assert.notEqual((await look(playground)).worker, worker);
  });

  // The library looks up WebGPU's methods once for a device, so the next two tests replace one and then open theirs.
  test("a device that ran out of memory is replaced, even if the program went on", async () => {
    const playground = await visitOn("cpu");
    const { worker } = await look(playground);
    await playground.worker().evaluate(() => {
      const { prototype } = self.GPUDevice;
      const pop = prototype.popErrorScope;
      // A global as the switch would itself cost the worker.
      const exhausted = () => performance.getEntriesByName("exhausted").length > 0;
      prototype.popErrorScope = function () {
        return pop.call(this).then((error) => (exhausted() ? new self.GPUOutOfMemoryError("no room") : error));
      };
    });
    await playground.run(`const gpu = await open({ device: "webgpu" });
      performance.mark("exhausted");
      console.log(await gpu.ones(99, 99).data().catch((error) => error.code));
      performance.clearMarks();
      await gpu.wait().catch(() => {});`);
    assert.equal(await playground.page.textContent(".log"), "outOfMemory\n");
    assert.notEqual((await look(playground)).worker, worker);
  });

  test("the status says when a run waits for the compiler", async () => {
    const playground = await visitOn("cpu");
    const { page } = playground;
    const status = (text) => page.locator("#status[role=status]", { hasText: text }).waitFor();
    await playground.start(`const [compiler, program] = [Promise.withResolvers(), Promise.withResolvers()];
      await slider("Let finish", { min: 0, max: 2 }, (value) => [undefined, compiler, program][value]?.resolve());
      let delay;
      const create = GPUDevice.prototype.createComputePipelineAsync;
      GPUDevice.prototype.createComputePipelineAsync = function (descriptor) {
        return create.call(this, descriptor).finally(() => delay);
      };
      const gpu = await open({ device: "webgpu" });
      delay = compiler.promise;
      await gpu.ones(3, 3).scale(2).data();
      await program.promise;`);
    await status("Compiling…");
    await page.getByRole("slider").fill("1");
    await status("Running…");
    await page.getByRole("slider").fill("2");
    await playground.finished();
  });
});
