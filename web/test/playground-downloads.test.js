// Saves outputs through the Download menu, as a visitor does.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { skipWithoutChromium } from "./chromium.js";
import { timeout, usePlayground } from "./playground.js";

describe("downloads", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });

  test("the arrow keys only move through the menu, and Enter saves", async () => {
    const playground = await visit();
    const { page } = playground;
    await playground.run('show(tm.matrix([[1, 2]]), { title: "pair" });');
    const saved = [];
    page.on("download", (download) => saved.push(download.suggestedFilename()));
    const focusAfter = async (key) => {
      await page.keyboard.press(key);
      return page.evaluate(() => document.activeElement.textContent.split(" ").at(-1));
    };
    const [opener, menu] = [page.getByRole("button", { name: "Download pair" }), page.getByRole("menu")];
    await opener.focus();
    const steps = [["ArrowDown", ".csv"], ["ArrowDown", ".npy"], ["End", ".png"], ["ArrowDown", ".csv"], ["Escape", "Download"], ["ArrowUp", ".png"], ["ArrowUp", ".mtx"]];
    for (const [key, focused] of steps) assert.equal(await focusAfter(key), focused);
    assert.equal(await opener.getAttribute("aria-expanded"), "true");
    const download = page.waitForEvent("download");
    assert.equal(await focusAfter("Enter"), "Download");
    await download;
    // Files are written in turn, so any that an arrow had asked for would have come first.
    assert.deepEqual(saved, ["pair.mtx"]);

    for (const leave of [() => page.keyboard.press("Tab"), () => page.click("#status")]) {
      await opener.click();
      assert.equal(await menu.count(), 1);
      await leave();
      assert.equal(await menu.count(), 0);
    }
  });

  test("work offline, even if nothing ran before", async (t) => {
    const playground = await visit();
    const { page } = playground;
    const isForFiles = (worker) => worker.url().endsWith("file-worker.js");
    const worker = page.workers().find(isForFiles) ?? (await page.waitForEvent("worker", isForFiles));
    await worker.evaluate("import(location.href).then(() => {})");
    await page.context().setOffline(true);
    t.after(() => page.context().setOffline(false));
    await playground.run('show(tm.matrix([[1.5, 2]]), { title: "pair" });');
    assert.equal(String((await playground.download("pair", "csv")).buffer), "1.5,2\n");
    assert.match(String((await playground.download("pair", "mtx")).buffer), /^%%MatrixMarket/);
  });

  test("a batch stays one in .npy, and is stacked in text", async () => {
    const playground = await visit();
    await playground.run('show(tm.matrix([[1, 2], [3, 4]]).batched(2), { title: "batch" });');
    assert.match(String((await playground.download("batch", "npy")).buffer), /'shape': \(2, 1, 2\)/);
    assert.equal(String((await playground.download("batch", "csv")).buffer), "1,2\n3,4\n");
  });

  test("fetch nothing before the first output, and retry what failed to load", async (t) => {
    const playground = await visit();
    const { page } = playground;
    await page.route("**/tilemat-io.wasm", (route) => route.fulfill({ body: "Log in to use this network." }));
    t.after(() => page.unrouteAll());
    await playground.goto("#example=pca");
    await playground.finished();
    await playground.card("Covariance").getByRole("button", { name: /^Download/ }).click();
    await page.getByRole("menuitem", { name: ".npy" }).click();
    assert.match(await playground.card("Covariance").getByRole("alert").innerText(), /cannot be saved as \.npy: .*check the network/);

    await page.unrouteAll();
    assert.equal((await playground.download("Covariance", "npy")).buffer.length, 128 + 16 * 16 * 4);
    const [firstOutput, ...fetches] = await page.evaluate(() => {
      const forFiles = performance.getEntriesByType("resource").filter(({ name }) => /tilemat-io|file-worker/.test(name));
      return [...performance.getEntriesByName("first-output"), ...forFiles].map(({ startTime }) => startTime);
    });
    assert.ok(fetches.length > 0 && Math.min(...fetches) >= firstOutput, `fetched at ${fetches}, first output at ${firstOutput}`);
  });
});
