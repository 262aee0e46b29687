// Runs the suites that need no files once more, in Chromium, whose WebGPU reports
// errors and device loss later than Dawn in Node does.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, serve, skipWithoutChromium } from "./chromium.js";
import { backends } from "./devices.js";

describe("in Chromium", { skip: skipWithoutChromium }, () => {
  let server, browser;
  before(async () => {
    server = await serve(fileURLToPath(new URL("..", import.meta.url)));
    browser = await launch({ webgpu: true, canvas: true });
  });
  after(async () => {
    await browser?.close();
    server?.close();
  });

  for (const suite of ["matrix", "errors", "memory", "scopes", "inputs", "mistakes", "proxies", "pixels", "solvers", "webgpu"]) {
    test(suite, { timeout: 240_000 }, async (t) => {
      const page = await browser.newPage();
      const uncaught = [];
      page.on("pageerror", (error) => uncaught.push(error.stack));
      await page.goto(`${server.url}test/browser/?${backends.map((name) => `device=${name}`).join("&")}`);
      const { results, newGlobals } = await page.evaluate(async (suite) => {
        if (suite === "proxies") await import("vue"); // which has globals of its own
        const known = new Set(Reflect.ownKeys(globalThis));
        await import(new URL(`../${suite}.test.js`, location));
        const results = await (await import(new URL("runner.js", location))).run();
        return { results, newGlobals: Reflect.ownKeys(globalThis).filter((key) => !known.has(key)).map(String) };
      }, suite);
      await page.close();

      assert.ok(results.length > 0);
      for (const { name, failure } of results) await t.test(name, () => assert.ifError(failure));
      assert.deepEqual({ uncaught, newGlobals }, { uncaught: [], newGlobals: [] });
    });
  }
});
