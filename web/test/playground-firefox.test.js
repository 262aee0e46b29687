// Runs the playground in a stock Firefox, which Playwright cannot drive: a page
// of the same origin frames it, presses Run, and posts what it sees to the test.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { onPath, sendFile } from "./chromium.js";
import { linkTo, otherOrigin, siteFolder, timeout } from "./playground.js";

const firefox = process.env.TILEMAT_FIREFOX ?? onPath(["firefox-esr", "firefox"]);
const skip = !firefox && !process.env.CI && "there is no Firefox: run `make deps`";

/** Runs in the framing page. */
async function drive(fragments) {
  const seen = [];
  for (const fragment of fragments) {
    const frame = Object.assign(document.createElement("iframe"), { src: `site/${fragment}`, width: 1200, height: 800 });
    document.body.replaceChildren(frame);
    const find = (selector) => frame.contentDocument.querySelector(selector);
    const until = async (selector) => {
      while (!find(selector)) await new Promise((resolve) => setTimeout(resolve, 100));
    };
    await until("#title:not(:empty)");
    if (find("[data-state=idle]")) find("#run").click();
    await until("[data-state=finished], [data-state=failed]");
    seen.push(find("#output").textContent);
  }
  await fetch("/seen", { method: "POST", body: JSON.stringify(seen) });
}

/** Points what Firefox asks of its maker's servers at the test's own, which refuses it. */
function preferences(port) {
  const proxy = { type: 1, http: "127.0.0.1", http_port: port, ssl: "127.0.0.1", ssl_port: port, failover_direct: false, allow_bypass: false };
  const all = {
    ...Object.fromEntries(Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value])),
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "network.dns.disablePrefetch": true,
    "network.trr.mode": 5,
    "datareporting.policy.dataSubmissionEnabled": false,
  };
  return Object.entries(all).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
}

test("Firefox multiplies, and confines a shared link", { skip, timeout }, async (t) => {
  const other = await otherOrigin(t);
  const shared = `const request = WorkerGlobalScope.prototype.fetch.call(self, "${other.url}/fetch");
    const tries = await Promise.allSettled([request, import("${other.url}/import")]);
    console.log(origin, isSecureContext, ...tries.map((outcome) => outcome.status));
    tm.zeros(1, 2).matMul(tm.zeros(1, 2));`;
  const server = createServer(async (request, response) => {
    if (request.url === "/seen") server.emit("seen", JSON.parse(await text(request)));
    if (request.url !== "/") return sendFile(siteFolder, "/site/", request, response);
    const script = `(${drive})(${JSON.stringify(["#example=multiply", linkTo(shared)])})`;
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html><body><script>${script}</script>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address();

  const profile = await mkdtemp(join(tmpdir(), "tilemat-firefox-"));
  await writeFile(join(profile, "user.js"), preferences(port));
  const args = ["--headless", "--no-remote", "--profile", profile, `http://127.0.0.1:${port}/`];
  const browser = spawn(firefox, args, { stdio: "ignore", env: { ...process.env, HOME: profile } });
  const exited = once(browser, "exit");
  t.after(async () => {
    browser.kill();
    await exited;
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  });

  const [[product, confined]] = await Promise.race([once(server, "seen"), exited.then(() => assert.fail("Firefox exited"))]);
  assert.match(product, /GFLOP\/s\d.*checkcorrect/);
  assert.match(confined, /^null true rejected rejected\nLine 4.*matMul/);
  assert.deepEqual(other.requests, []);
});
