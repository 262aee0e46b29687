// Shares code by link, and checks what such code cannot do.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { describe, test } from "node:test";
import { inflateSync } from "node:zlib";
import { skipWithoutChromium } from "./chromium.js";
import { frozenLinks } from "./frozen-links.js";
import { linkTo, otherOrigin, timeout, usePlayground } from "./playground.js";

/** Tries each way that a worker has to make a request. It is sent to the browser as text. */
async function reachOut(url) {
  const settled = (source) => new Promise((resolve) => (source.onerror = source.onmessage = source.onloadend = resolve));
  const ways = [
    () => self.WorkerGlobalScope.prototype.fetch.call(self, `${url}/fetch`, { mode: "no-cors" }),
    () => import(`${url}/import`),
    () => self.importScripts(`${url}/importScripts`),
    () => settled(new WebSocket(`${url.replace("http", "ws")}/socket`)),
    () => new FontFace("f", `url(${url}/font)`).load(),
    async () => {
      const source = new EventSource(`${url}/events`);
      await settled(source);
      source.close();
    },
    () => {
      const request = new XMLHttpRequest();
      request.open("GET", `${url}/xhr`, false);
      request.send();
    },
    () => settled(new Worker(URL.createObjectURL(new Blob([`fetch("${url}/nested").finally(() => postMessage(0))`])))),
    () => settled(new Worker(`data:text/javascript,fetch("${url}/data").finally(() => postMessage(0))`)),
  ];
  await Promise.allSettled(ways.map(async (way) => way()));
}

describe("shared links", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });

  test("a link carries the code, waits for Run, and leaves the draft alone", async () => {
    const playground = await visit();
    const { page, url } = playground;
    const code = 'show({ "π ≈ </script>": 3 }, { title: "shared" });';
    await playground.type(code);
    await page.click("#share");
    await page.getByRole("dialog").waitFor();
    const link = await page.inputValue("#link");
    const fragment = new URL(link).hash;
    assert.ok(link.startsWith(url));
    assert.equal(String(inflateSync(Buffer.from(fragment.replace("#v1=", ""), "base64url"))), code);
    await page.keyboard.press("Escape");
    await playground.type("// my draft");

    await playground.goto(fragment);
    await page.getByLabel("Device").selectOption("cpu");
    assert.deepEqual([await playground.code(), await playground.state(), await page.textContent("#output")], [code, "idle", ""]);
    await page.click("#run");
    await playground.finished();
    assert.deepEqual(await playground.facts("shared"), { "π ≈ </script>": 3 });
    await playground.type("// edited");
    await playground.goto(fragment);
    assert.deepEqual([await playground.code(), await playground.state()], ["// edited", "idle"]);
    await playground.goto("");
    assert.equal(await playground.code(), "// my draft");
  });

  for (const { fragment, title, facts } of frozenLinks) {
    test(`the stored link "${title}" still runs`, async () => {
      const playground = await visit(fragment);
      await playground.page.click("#run");
      await playground.finished();
      assert.deepEqual(await playground.facts(title), facts);
    });
  }

  test("a damaged, huge or later link is refused with the reason", async () => {
    const playground = await visit();
    const good = linkTo("show(tm.identity(3));");
    const refusals = [
      [good.slice(0, -3), /damaged/],
      [`${good.slice(0, -3)}AAA`, /damaged/],
      [`${good.slice(0, -3)}).`, /damaged/],
      [`${good.slice(0, 12)}.${good.slice(13)}`, /damaged/],
      ["#v1=%%%", /damaged/],
      ["#v1=", /damaged/],
      [linkTo(Buffer.from([0xff])), /damaged/],
      [linkTo(Buffer.alloc(50e6)), /at most 256 KiB/],
      [linkTo(randomBytes(500e3)), /at most 256 KiB/],
      [good.replace("v1", "v2"), /newer playground/],
    ];
    for (const [fragment, reason] of refusals) {
      const notice = playground.page.locator("#sheet-notice");
      await notice.evaluate((element, hash) => {
        element.hidden = true;
        location.hash = hash;
      }, fragment);
      await notice.waitFor();
      assert.match(await notice.innerText(), reason);
      assert.deepEqual([await playground.page.innerText("#title"), await playground.state()], ["Your draft", "idle"]);
    }
  });

  test("shared code reaches no other origin, no storage and no DOM", async (t) => {
    const other = await otherOrigin(t);
    const attempt = `(${reachOut})("${other.url}")`;
    const playground = await visit(linkTo(`await ${attempt};
      const refused = async (use) => { try { await use(); return "open"; } catch { return "refused"; } };
      show({
        origin,
        page: typeof document + typeof parent + typeof localStorage,
        database: await refused(() => indexedDB.open("x")),
        cache: await refused(() => caches.keys()),
        disk: await refused(() => navigator.storage.getDirectory()),
      }, { title: "reach" });`));
    await playground.page.click("#run");
    await playground.finished();
    const closed = { origin: "null", page: "undefined".repeat(3), database: "refused", cache: "refused", disk: "refused" };
    assert.deepEqual(await playground.facts("reach"), closed);
    assert.deepEqual(other.requests, []);

    // The same attempts succeed from a worker with no policy, so the silence above means something.
    await playground.page.goto(`${playground.url}licences.txt`);
    await playground.page.evaluate(
      (script) => new Promise((resolve) => (new Worker(URL.createObjectURL(new Blob([script]))).onmessage = resolve)),
      `${attempt}.then(() => postMessage(0))`,
    );
    for (const path of ["/fetch", "/import", "/importScripts", "/socket", "/font", "/events", "/xhr", "/nested"]) {
      assert.ok(other.requests.includes(path), `${path} is not among ${other.requests}`);
    }
  });

  test("the page refuses forged reports", async () => {
    const playground = await visit();
    const matrix = 'kind: "matrix", title: "", type: "float32", data: new Float32Array(1)';
    const forgeries = [
      `{ ${matrix}, rows: 4000, cols: 4000 }`,
      `{ kind: "read", output: { ${matrix}, rows: 4000, cols: 4000 } }`,
      `{ ${matrix}, rows: 1, cols: 1, header: [{}] }`,
      '{ kind: "fetch", file: "../index.html" }',
      '{ kind: "opened", name: "forged", backend: "", hardware: "", whyNotWebGPU: "" }',
    ];
    for (const forgery of forgeries) {
      await playground.start(`const post = MessagePort.prototype.postMessage;
        MessagePort.prototype.postMessage = function () { post.call(this, ${forgery}); };
        show(1);`);
      assert.match(await playground.outcome(), /malformed message/);
    }
  });
});
