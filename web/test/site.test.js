// Opens the built site through cmd/server, under its content security policy.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { launch, skipWithoutChromium } from "./chromium.js";
import { root, run } from "./commands.js";
import { Playground } from "./playground.js";

test("the page multiplies on WebGPU, and saves the result", { skip: skipWithoutChromium, timeout: 240_000 }, async (t) => {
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
  assert.deepEqual(complaints, []);

  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});
