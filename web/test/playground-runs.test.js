// Checks what a run prints, and that a run can follow whatever went wrong with the last.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { skipWithoutChromium } from "./chromium.js";
import { timeout, usePlayground } from "./playground.js";

/** Returns the printed lines, each after its style if it has one. */
function printed({ page }) {
  return page.locator(".log > *").evaluateAll((lines) => lines.map((line) => `${line.className.slice(4)} ${line.textContent}`.trim()));
}

/** Returns the title of each card, and the text of the other outputs. */
function outputs({ page }) {
  return page.locator("#output > *").evaluateAll((all) => all.map((output) => (output.querySelector("h3") ?? output).textContent.trim()));
}

describe("a run", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });

  test("has the whole console", async () => {
    const playground = await visit();
    await playground.run(`console.log("gone"); console.clear();
      console.log("%s has %d%% of %f%c", "x", 4.7, 1.5, "color: red", [1]);
      console.warn("careful"); console.error(new RangeError("bad"));
      console.assert(true, "no"); console.assert(0, "%d is odd", 3);
      console.count(); console.count(); console.countReset(); console.count(); console.count("a");
      console.time("t"); console.timeLog("t", "half"); console.timeEnd("t"); console.timeEnd("t");
      console.dir(new (class { a = 1; })());
      function inner() { console.trace("here"); }
      inner();
      console.table([{ a: 1, b: "x" }, { a: 22 }, 5]);
      console.table({ r: { a: 1, b: 2 } }, ["b"]);
      console.table(new Float32Array(1e6));
      console.group("outer"); console.log("a\\nb"); console.groupEnd(); console.groupEnd(); console.log("c\\nd");
      console.table(tm.matrix([[1, 2]]));`);
    const lines = (await printed(playground)).map((line) => line.replace(/[\d.]+ ms/, "N ms").replace(/\n0 +│ 0\n[^…]*/, "\n"));
    assert.deepEqual(lines, [
      "x has 4% of 1.5 [1]",
      "warning careful",
      "error RangeError: bad",
      "error Assertion failed: 3 is odd",
      ...["default: 1", "default: 2", "default: 1", "a: 1"],
      ...["t: N ms half", "t: N ms", "warning There is no timer t"],
      "{ a: 1 }",
      "Trace: here\n  at line 8\n  at line 9",
      "table (index) │ a  │ b │ Value\n────────┼────┼───┼──────\n0       │ 1  │ x │\n1       │ 22 │   │\n2       │    │   │ 5",
      "table (index) │ b\n────────┼──\nr       │ 2",
      "table (index) │ Value\n────────┼──────\n… 999900 more rows",
      ...["outer", "a\n  b", "c\nd"],
    ]);
    assert.deepEqual(await playground.page.locator("#output tbody td").allTextContents(), ["1", "2"]);
    assert.equal(await playground.page.locator(".log-warning").first().evaluate((line) => getComputedStyle(line, "::before").content), '"Warning: "');
    await assertAccessible(playground.page);

    for (let i = 0; i < 2; i++) {
      await playground.run('console.count(); tm.zeros(1, 1, { dtype: "int32" }); console.group();');
      const [count, warning] = await printed(playground);
      assert.equal(count, "default: 1");
      assert.match(warning, /^warning .*"dtype"/);
    }
  });

  test("shows all that came before an endless loop", async () => {
    const playground = await visit();
    await playground.start(`show(tm.identity(2), { title: "small" });
      console.log("between");
      show(tm.ones(300, 300).t(), { title: "large" });
      plot([1, 2, 3], { title: "array" });
      plot(tm.ones(3, 1), { title: "vector" });
      for (let i = 0; i < 1500; i++) console.log("");
      show({ last: 1 }, { title: "numbers" });
      for (;;);`);
    await playground.card("numbers").waitFor();
    await playground.page.click("#stop");
    assert.deepEqual(await outputs(playground), ["small", "between", "large", "array", "vector", "", "numbers"]);
    assert.deepEqual(await playground.cells("small"), [[1, 0], [0, 1]]);
  });

  test("can be tried again after any file of the sandbox has failed to load", async () => {
    const playground = await visit();
    const { page } = playground;
    const files = ["sandbox.html", "sandbox-worker.js", "tilemat.wasm", "tilemat-io.wasm", "tilemat-solvers.wasm"];
    const code = `const { matrix } = await tm.io.read(new Blob(["2,0\\n0,2"]));
      console.log((await tm.linalg.eig(matrix)).values.rows);`;
    const faults = {
      "no network": (route) => route.abort(),
      "a login page": (route) => route.fulfill({ contentType: "text/html", body: "<h1>Log in</h1>" }),
    };
    for (const [name, fault] of Object.entries(faults)) {
      // A frame that does not answer is the same whatever it holds, and takes seconds to find out.
      const failing = files.slice(name === "no network" ? 0 : 1);
      // Files that are asked for together fail together, so each run has to name one that is still failing.
      for (const file of failing) await page.route(`**/${file}`, (route) => (failing.includes(file) ? fault(route) : route.fallback()));
      await playground.goto("#draft");
      while (failing.length > 0) {
        await playground.start(code);
        const error = await playground.outcome();
        const [, file] = /^(\S+) cannot be loaded: .* Press Run to try again/.exec(error) ?? [];
        assert.ok(failing.includes(file), `with ${name} for ${failing}, the error was "${error}"`);
        failing.splice(failing.indexOf(file), 1);
      }
      await page.unrouteAll();
      await playground.run(code);
      assert.deepEqual(await printed(playground), ["2"]);
    }
  });

  test("follows one that has crashed the sandbox", async () => {
    const playground = await visit();
    await playground.start('console.log("begun"); for (;;);');
    await playground.page.locator(".log").waitFor();
    // The frame of a process that has died is there, and empty.
    await playground.page.locator("iframe").evaluate((frame) => new Promise((onload) => Object.assign(frame, { onload, src: "icon.svg" })));
    await playground.page.click("#stop");
    await playground.run('console.log("again");');
    assert.deepEqual(await printed(playground), ["again"]);
  });
});

describe("a run on WebGPU", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: true });

  async function visitOnGPU() {
    const playground = await visit();
    await playground.page.getByLabel("Device").selectOption("webgpu");
    return playground;
  }

  async function assertComputes(playground) {
    await playground.run("console.log(tm.device.backend, await tm.ones(2, 2).sum().item());");
    assert.deepEqual(await printed(playground), ["webgpu 4"]);
  }

  test("keeps the order of its outputs, and says which it could not read before an endless loop", async () => {
    const playground = await visitOnGPU();
    const code = `show(tm.ones(1, 1), { title: "first" });
      console.log("between");
      plot(tm.ones(3, 1), { title: "line" });
      plot({ name: "replaced", y: [1, 2] }, { title: "line" });
      console.log("last");`;
    await playground.run(code);
    assert.deepEqual(await outputs(playground), ["first", "between", "line", "last"]);
    assert.match(await playground.card("line").innerText(), /replaced/);

    await playground.start(`await ${code} tm.ones(2, 2).sum(); console.log("looping"); for (;;);`);
    await playground.page.locator(".log", { hasText: "looping" }).waitFor();
    await playground.page.click("#stop");
    assert.match((await outputs(playground)).join("|"), /^first\|between\|“line” is still on the GPU.* await before show or plot.*\|last\nlooping$/);
  });

  test("follows Stop in a loop that never awaits", async () => {
    const playground = await visitOnGPU();
    const loops = {
      "frees its matrices": 'for (let i = 0; ; i++) { a.matMul(a).dispose(); if (i === 5000) console.log("far"); }',
      "takes all the memory that it can": `for (let told = false; ; ) {
        try { tm.zeros(4096, 4096); } catch (error) { if (!told) console.log("far", error.code, error.message); told = true; }
      }`,
    };
    for (const [name, loop] of Object.entries(loops)) {
      await playground.start(`const a = tm.ones(256, 256); ${loop}`);
      await playground.page.locator(".log", { hasText: "far" }).waitFor();
      if (name.includes("memory")) assert.match((await printed(playground))[0], /outOfMemory .*GiB of new matrices between awaits.*tm\.scope/);
      await playground.page.click("#stop");
      await assertComputes(playground);
    }
  });

  test("may make a few matrices that together exceed the bound on such a loop", async () => {
    const playground = await visitOnGPU();
    // Unlike a matrix, a bare buffer is not cleared, and so costs no time.
    await playground.run("for (let i = 0; i < 5; i++) tm.gpuDevice.createBuffer({ size: 2 ** 28, usage: GPUBufferUsage.STORAGE });");
  });

  test("waits for a GPU that the last run has brought down", async () => {
    const playground = await visitOnGPU();
    const { page } = playground;
    await assertComputes(playground);
    // The next worker gets no adapter until the test says, as while the browser restarts its GPU process.
    await page.frames().find((frame) => frame.url().endsWith("sandbox.html")).evaluate(() => {
      const refuse = `{ const ask = GPU.prototype.requestAdapter;
        GPU.prototype.requestAdapter = async function (options) { return self.restarted ? ask.call(this, options) : null; }; }`;
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message, ports) {
        post.call(this, typeof message === "string" ? refuse + message : message, ports);
      };
    });
    await page.click("#stop");
    const started = page.waitForEvent("worker", (worker) => worker.url().startsWith("data:"));
    await playground.start("console.log(tm.device.backend);");
    await page.locator("#status", { hasText: "Waiting for the GPU…" }).waitFor();
    await (await started).evaluate("self.restarted = true");
    await playground.finished();
    assert.deepEqual(await printed(playground), ["webgpu"]);
  });
});
