// Uses the playground as a visitor does: editing, running, stopping, and files in and out.
import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { skipWithoutChromium } from "./chromium.js";
import { timeout, usePlayground } from "./playground.js";

describe("the playground", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });

  test("opens on a product, from its own folder alone, and fits a phone", async (t) => {
    const playground = await visit();
    const { page, url } = playground;
    const desktop = page.viewportSize();
    await page.setViewportSize({ width: 360, height: 700 });
    t.after(() => page.setViewportSize(desktop));
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.evaluate(() => localStorage.clear());
    await playground.goto("");
    await playground.finished();
    assert.equal((await playground.facts(/ on /)).check, "correct");
    assert.deepEqual(requests.filter((other) => !other.startsWith(url) && !other.startsWith("data:")), []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

    await page.getByLabel("Device").selectOption("webgpu");
    assert.match(await playground.outcome(), /webgpu.*adapter/);
  });

  test("keeps the draft and edited examples over a reload, and runs neither", async () => {
    const playground = await visit();
    await playground.type("// my draft");
    await playground.goto("");
    assert.equal(await playground.code(), "// my draft");
    await playground.goto("#example=pca");
    await playground.type("for (;;);");
    await playground.goto("");
    assert.deepEqual([await playground.code(), await playground.state()], ["for (;;);", "idle"]);
    await playground.page.click("#reset");
    assert.doesNotMatch(await playground.code(), /for \(;;\)/);
    await playground.goto("#draft");
    assert.equal(await playground.code(), "// my draft");
  });

  // These keys and values are frozen: every release must read them.
  test("reads what an earlier release stored", async () => {
    const playground = await visit();
    await playground.page.evaluate((items) => Object.entries(items).forEach(([key, value]) => localStorage.setItem(key, value)), {
      "tilemat.playground.draft": "// a stored draft",
      "tilemat.playground.example.pca": "// stored edits",
      "tilemat.playground.opened": "example=pca",
      "tilemat.playground.device": "cpu",
    });
    await playground.goto("");
    assert.equal(await playground.code(), "// stored edits");
    assert.equal(await playground.page.getByLabel("Device").inputValue(), "cpu");
    await playground.goto("#draft");
    assert.equal(await playground.code(), "// a stored draft");
  });

  test("Stop ends an endless loop, even one that prints", async () => {
    const playground = await visit();
    await playground.start('for (let i = 0; ; i++) console.log("turn", i);');
    await playground.page.getByText("Further lines are left out.").waitFor();
    const worker = playground.worker();
    await Promise.all([once(worker, "close"), playground.page.click("#stop")]);
    assert.equal(await playground.state(), "stopped");
    await playground.start('for (;;) show({ a: 1 }, { title: "flood" });');
    assert.match(await playground.outcome(), /await show and plot in a loop/);
    await playground.run('show({ alive: 1 }, { title: "after" });');
    assert.deepEqual(await playground.facts("after"), { alive: 1 });
  });

  test("a dropped CSV shows as text, and every download reads back", async () => {
    const playground = await visit();
    const { page } = playground;
    const name = '<img src=x>"); fail("  .csv';
    const dataTransfer = await page.evaluateHandle((fileName) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["<b>mass</b>;=cost\n1,5;2\n0,1;-4\n"], fileName));
      return transfer;
    }, name);
    const draft = await playground.code();
    await playground.editor.dispatchEvent("drop", { dataTransfer });
    await playground.previewed();
    const values = [[1.5, 2], [0.1, -4]];
    assert.deepEqual(await playground.cells(name), values);
    assert.deepEqual(await playground.card(name).locator("thead th").allTextContents(), ["<b>mass</b>", "=cost"]);
    assert.equal(await page.locator("main b, main img, aside img").count(), 0);
    assert.equal(await playground.code(), draft);

    const saved = [];
    for (const extension of ["csv", "npy", "mtx", "png"]) saved.push(await playground.download(name, extension));
    const [csv, npy, mtx, png] = saved;
    assert.equal(csv.name, "img-src-x-fail.csv");
    assert.doesNotMatch(String(csv.buffer), /(^|,)"?=/, "a heading must not become a formula");
    assert.deepEqual([...new Float64Array(Uint8Array.from(npy.buffer.subarray(-32)).buffer)], values.flat());
    await page.setInputFiles("#picker", saved.map((file) => ({ ...file, mimeType: file === png ? "image/png" : "text/plain" })));
    await playground.previewed();
    for (const file of [csv, npy, mtx]) assert.deepEqual(await playground.cells(file.name), values);
    assert.equal(await playground.card(png.name).locator(".detail").textContent(), "batch of 3, 2×2 float32");
  });

  test("a batch shows its members one below another", async () => {
    const playground = await visit();
    await playground.run('show(tm.matrix([[1, 2], [3, 4]]).batched(2).t(), { title: "columns", as: "table" });');
    assert.deepEqual(await playground.cells("columns"), [[1], [2], [3], [4]]);
  });

  test("a program loads a picture that another saved", async () => {
    const playground = await visit();
    const { page } = playground;
    await playground.run(`show(tm.matrix([[0, 0.2, 1]]), { title: "shades", as: "image" });
      plot({ name: "a", x: [1, 2], y: [3, 4] }, { title: "line" });`);
    assert.equal(String((await playground.download("line", "csv")).buffer), '"a x","a y"\n1,3\n2,4\n');
    await page.setInputFiles("#picker", { ...(await playground.download("shades", "png")), mimeType: "image/png" });
    await playground.run('show((await load("shades.png")).scale(255), { title: "levels" });');
    assert.deepEqual(await playground.cells("levels"), [[0, 51, 255]]);
  });
});
