// Runs a function in a stock Firefox, which Playwright cannot drive: the page posts its result to the test.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onPath, sendFile } from "./chromium.js";
import { siteFolder } from "./playground.js";

const firefox = process.env.TILEMAT_FIREFOX ?? onPath(["firefox-esr", "firefox"]);

/** Why a test in Firefox is skipped, or false. */
export const skipWithoutFirefox = !firefox && !process.env.CI && "there is no Firefox: run `make deps`";

/** Points what Firefox asks of its maker's servers at the test's own, which refuses it. */
function preferences(port, webgpu) {
  const proxy = { type: 1, http: "127.0.0.1", http_port: port, ssl: "127.0.0.1", ssl_port: port, failover_direct: false, allow_bypass: false };
  const all = {
    ...Object.fromEntries(Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value])),
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "network.dns.disablePrefetch": true,
    "network.trr.mode": 5,
    "datareporting.policy.dataSubmissionEnabled": false,
    "dom.webgpu.enabled": webgpu,
    "gfx.webgpu.ignore-blocklist": webgpu,
  };
  return Object.entries(all).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
}

/** Returns what `body(argument)` resolves to in a page that has the built site under site/. */
export async function runInFirefox(t, body, argument, { webgpu = false } = {}) {
  const script = `(${body})(${JSON.stringify(argument)})
    .then((value) => ({ value }), (error) => ({ error: error + "\\n" + error.stack }))
    .then((outcome) => fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) }))`;
  const server = createServer(async (request, response) => {
    if (request.url === "/outcome") server.emit("outcome", JSON.parse(await text(request)));
    if (request.url !== "/") return sendFile(siteFolder, "/site/", request, response);
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(`<!doctype html><body><script>${script}</script>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address();

  const profile = await mkdtemp(join(tmpdir(), "tilemat-firefox-"));
  await writeFile(join(profile, "user.js"), preferences(port, webgpu));
  const args = ["--headless", "--no-remote", "--profile", profile, `http://127.0.0.1:${port}/`];
  const browser = spawn(firefox, args, { stdio: "ignore", env: { ...process.env, HOME: profile } });
  const exited = once(browser, "exit");
  t.after(async () => {
    browser.kill();
    await exited;
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  });

  const [{ value, error }] = await Promise.race([once(server, "outcome"), exited.then(() => assert.fail("Firefox exited"))]);
  assert.ifError(error);
  return value;
}
