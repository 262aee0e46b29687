// Runs each item of the gallery, and checks its numbers against what the mathematics says.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { before, describe, test } from "node:test";
import { skipWithoutChromium } from "./chromium.js";
import { manyKernels } from "./devices.js";
import { timeout, usePlayground } from "./playground.js";

function near(got, want, tolerance) {
  assert.ok(Math.abs(got - want) <= tolerance, `got ${got}, want ${want} ± ${tolerance}`);
}

/** Moves a slider, and waits for the card that it changes. */
async function slide(playground, title, value, changing) {
  const before = await playground.card(changing).innerText();
  await playground.page.getByRole("slider", { name: title }).fill(String(value));
  const card = await playground.card(changing).elementHandle();
  await playground.page.waitForFunction(([element, text]) => element.innerText !== text, [card, before]);
  return playground.facts(changing);
}

const checks = {
  async multiply(playground) {
    const facts = await playground.facts(/^\d+×\d+ on /);
    assert.equal(facts.check, "correct");
    assert.ok(facts["relative error"] > 0 && facts["relative error"] < 1e-5);
    assert.ok(facts["GFLOP/s"] > 0);
    assert.match(await playground.page.textContent("#profile-rows"), /gemm/i);
  },

  async speed(playground, webgpu) {
    const best = await playground.facts("At best");
    assert.deepEqual(Object.keys(best), webgpu ? ["cpu, GFLOP/s", "webgpu, GFLOP/s"] : ["cpu, GFLOP/s"]);
    assert.ok(Object.values(best).every((speed) => speed > 0 && speed < 1e6));
    assert.equal(await playground.card("Products of n×n matrices").locator(".plot .line").count(), webgpu ? 2 : 1);
  },

  async svd(playground) {
    const first = await playground.facts("Size and error");
    assert.match(await playground.page.textContent("#profile-rows"), /svd/);
    const coarse = await slide(playground, "Rank", 2, "Size and error");
    for (const facts of [first, coarse]) near(facts["relative error"], facts["in theory"], 1e-4);
    near((await slide(playground, "Rank", await playground.page.getByRole("slider").getAttribute("max"), "Size and error"))["relative error"], 0, 1e-4);
    assert.match(await playground.card("Picture").locator(".detail").innerText(), /^batch of 3/);
    assert.ok(first["relative error"] > 0 && first["relative error"] < coarse["relative error"] / 2);
  },

  async fit(playground) {
    const [coefficients] = await playground.cells("Coefficients");
    // The least certain of them has a standard error of 0.05.
    [1, -2, 0.5, 3].forEach((truth, j) => near(coefficients[j], truth, 0.15));
    near((await playground.facts("Quality"))["root mean square residual"], 0.1, 0.015);
    // A line misses 3x³ and x²/2 by √(9·4/175 + 1/45), under the noise.
    const line = await slide(playground, "Degree", 1, "Quality");
    near(line["root mean square residual"], Math.sqrt(36 / 175 + 1 / 45 + 0.01), 0.03);
    assert.equal(line.rank, 2);
  },

  async search(playground) {
    // Each topic has six notes, of which only two have the word.
    const expect = async (word, topic) => {
      const card = playground.card("Best matches");
      await card.getByText(`likeness to "${word}"`).waitFor();
      const notes = await card.locator("tbody th").allTextContents();
      assert.equal(notes.filter((note) => topic.test(note)).length, 6);
      assert.equal(notes.filter((note) => note.includes(word)).length, 2);
      const scores = (await playground.cells("Best matches")).flat();
      assert.ok(scores[0] > 0.9 && scores[5] > 0.5 && scores[5] < scores[0], `the scores are ${scores}`);
    };
    await expect("yeast", /dough|bread|loaf/);
    await playground.page.getByRole("slider").fill("3");
    await expect("anchor", /sail|boat|hull/);
  },

  async pca(playground) {
    // A wave of amplitude a over 16 columns has the variance 4a², and the noise adds 1.
    const { first, second, third } = await playground.facts("Variances");
    near(first, 17, 1.2);
    near(second, 10, 1);
    near(third, 1.3, 0.25);
  },

  async network(playground) {
    const progress = await playground.facts("Progress");
    assert.equal(progress["% right"], 100);
    assert.ok(progress.loss > 0 && progress.loss < 0.05, `the loss is ${progress.loss}`);
  },

  async heat(playground) {
    const decay = await playground.facts("Decay");
    near(decay["slowest mode"], decay["in theory"], decay.step * 2 ** -23);
    assert.ok(decay["slowest mode"] < 0.99);
  },

  async float64(playground) {
    const [single, double] = [await playground.facts("float32"), await playground.facts("float64")];
    assert.ok(single["relative error"] > 0.02, `float32 is off by ${single["relative error"]}`);
    assert.ok(double["relative error"] < 1e-5, `float64 is off by ${double["relative error"]}`);
    assert.deepEqual([single.warning, double.warning], ["illConditioned", "none"]);
    assert.ok(single.ms > 0 && double.ms > 0);
  },

  async normals(playground) {
    // The noise alone tilts a plane through 5×5 points by 0.1·√(π/100) radians on average, which is 1°. Curvature adds to that.
    const facts = await playground.facts("Against the true normals");
    const [mean, largest] = [facts["mean error, degrees"], facts["largest error, degrees"]];
    assert.ok(mean > 0.8 && mean < 3 && largest < 20, `the errors are ${mean}° on average, and up to ${largest}°`);
    assert.equal(await playground.card("The cloud, lit by its normals").locator("canvas").count(), 1);
  },

  async filter(playground) {
    const first = await playground.facts("Energy");
    const blurred = await slide(playground, "Cutoff", 0.02, "Energy");
    // By Parseval's theorem, the picture loses the energy of the frequencies that are taken out.
    for (const facts of [first, blurred]) near(facts["% lost from the picture"], facts["% cut from the spectrum"], 1e-3);
    assert.ok(first["% lost from the picture"] > 0 && first["% lost from the picture"] < blurred["% lost from the picture"]);
    assert.equal(await playground.card("Spectrum").locator("canvas").count(), 1);
  },

  async poles(playground) {
    const title = "The rightmost pole";
    assert.equal((await playground.facts(title))["the loop"], "settles");
    assert.equal(await playground.card("Poles").locator(".note").textContent(), "");
    // At a gain of 260, s⁴ + 8s³ + 36s² + 80s + 260 has the factor s² + 10.
    const critical = await slide(playground, "Gain", 260, title);
    near(critical["growth rate"], 0, 1e-4);
    near(critical.frequency, Math.sqrt(10), 1e-4);
    assert.equal((await slide(playground, "Gain", 300, title))["the loop"], "blows up");
  },

  async drum(playground) {
    // A circle's pitches are ratios of zeros of Bessel functions. The coarsest grid misses them by up to 2%.
    const pitches = Object.values(await slide(playground, "Depth", 0, "Pitch, against mode 1"));
    [1.593, 1.593, 2.136, 2.136, 2.295].forEach((exact, k) => near(pitches[k], exact, 0.02 * exact));
    assert.equal(await playground.card("The lowest modes").locator("canvas").count(), 1);
  },
};

const ids = readdirSync(new URL("../playground/examples", import.meta.url)).map((name) => name.replace(/^\d+-|\.js$/g, ""));

for (const webgpu of [false, true]) {
  describe(`the gallery ${webgpu ? "with" : "without"} WebGPU`, { skip: skipWithoutChromium }, () => {
    const visit = usePlayground({ webgpu });
    const workers = new Set();
    let playground;
    before(async () => {
      playground = await visit();
      if (webgpu) await playground.page.getByLabel("Device").selectOption("webgpu");
    });
    for (const id of ids) {
      test(id, { timeout, ...(webgpu && id === "drum" && manyKernels("webgpu")) }, async () => {
        const { page } = playground;
        await page.click(`nav a[href="#example=${id}"]`);
        await page.locator(`nav a[href="#example=${id}"][aria-current]`).waitFor();
        await playground.finished();
        await checks[id](playground, webgpu);
        if (webgpu) assert.match(await page.textContent("#device-name"), /GPU$/);
        else assert.match(await page.innerText("#device-notice"), /^Computing on the CPU, not on WebGPU: .*adapter/);
        workers.add(playground.worker());
      });
    }
    test("the examples share one worker", () => assert.ok(workers.size <= 1, `they took ${workers.size}`));
  });
}
