// Runs the playground in Firefox: a page of the same origin frames it, presses Run, and returns what it sees.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInFirefox, skipWithoutFirefox } from "./firefox.js";
import { linkTo, otherOrigin, timeout } from "./playground.js";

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
  return seen;
}

test("Firefox multiplies, and confines a shared link", { skip: skipWithoutFirefox, timeout }, async (t) => {
  const other = await otherOrigin(t);
  const shared = `const request = WorkerGlobalScope.prototype.fetch.call(self, "${other.url}/fetch");
    const tries = await Promise.allSettled([request, import("${other.url}/import")]);
    console.log(origin, isSecureContext, ...tries.map((outcome) => outcome.status));
    tm.zeros(1, 2).matMul(tm.zeros(1, 2));`;
  const [product, confined] = await runInFirefox(t, drive, ["#example=multiply", linkTo(shared)]);
  assert.match(product, /GFLOP\/s\d.*checkcorrect/);
  assert.match(confined, /^null true rejected rejected\nLine 4.*matMul/);
  assert.deepEqual(other.requests, []);
});
