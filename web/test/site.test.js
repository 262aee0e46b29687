// Opens the built site through cmd/server, under its content security policy.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { launch, skipWithoutChromium } from "./chromium.js";
import { root, run } from "./commands.js";
import { Playground } from "./playground.js";

test("the playground multiplies on WebGPU and saves, the manual searches, and the check passes", { skip: skipWithoutChromium, timeout: 240_000 }, async (t) => {
  await run("go", ["build", "-o", "bin/", "./cmd/server"]);
  const server = spawn(join(root, "bin/server"), ["--addr", "127.0.0.1:0"]);
  t.after(() => server.kill());
  const [url] = String(await once(server.stderr, "data")).match(/http:\S+/);
  const browser = await launch({ webgpu: true });
  t.after(() => browser.close());

  const playground = await Playground.open(browser, url);
  const { page } = playground;
  const complaints = [];
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await playground.goto("#example=multiply");
  await page.getByLabel("Device").selectOption("webgpu");
  await playground.finished();
  assert.equal((await playground.facts(/ on /)).check, "correct");
  assert.match(await page.textContent("#device-name"), /GPU$/);
  assert.match(String((await playground.download("A corner of a·b", "mtx")).buffer), /^%%MatrixMarket/);
  assert.equal(await page.evaluate(() => crossOriginIsolated), true);

  await page.getByRole("link", { name: "Manual" }).first().click();
  await page.getByRole("combobox").fill("inverse");
  await page.getByRole("option").first().waitFor();

  await page.getByRole("link", { name: "Check this device" }).click();
  await page.getByLabel("Device").selectOption("cpu");
  await page.getByRole("button", { name: "Start" }).click();
  const report = await page.locator("#report:visible").textContent();
  assert.match(report, /^Passed.*No GPU was tested.*^device: +cpu.*^product, float32, \d+×\d+: [\d.]+ ms, [\d.]+ GFLOP\/s, correct/ms);
  assert.deepEqual(await page.locator("#measurements td:last-child").allTextContents(), Array(4).fill("correct"));
  assert.deepEqual(complaints, []);

  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});
