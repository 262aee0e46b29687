// Edits, resets, keeps and removes code as a visitor does, and checks that none of it is lost.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { skipWithoutChromium } from "./chromium.js";
import { linkTo, timeout, usePlayground } from "./playground.js";

const probe = 'show({ worker: performance.timeOrigin }, { title: "probe" });';

/** Returns the names of the listed sheets that are not untouched examples. */
function listed({ page }) {
  return page.locator("#sheets :is(.own-sheet, .gallery-sheet:has(em)) strong").allTextContents();
}

async function openListed({ page }, name) {
  await page.locator("#sheets").getByRole("link", { name }).click();
  await page.locator("#sheets [aria-current]", { hasText: name }).waitFor();
}

function press({ page }, name) {
  return page.getByRole("button", { name, exact: typeof name === "string" }).click();
}

function fillStorage({ page }) {
  return page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {
        // Less may fit.
      }
    }
  });
}

describe("the sheets", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });

  test("edits to shared code outlast the tab, stay untrusted, and can be removed", async () => {
    const playground = await visit(linkTo("// theirs"));
    const { page } = playground;
    await playground.type(probe);
    // A new tab has no session storage.
    await page.evaluate(() => sessionStorage.clear());
    await playground.goto("#draft");
    assert.deepEqual(await listed(playground), ["Your draft", "Shared code edited"]);
    await openListed(playground, /Shared code/);
    await page.getByLabel("Device").selectOption("cpu");
    assert.deepEqual([await playground.code(), await playground.state()], [probe, "idle"]);
    const workers = new Set();
    for (let i = 0; i < 2; i++) {
      await playground.run(probe);
      workers.add((await playground.facts("probe")).worker);
    }
    assert.equal(workers.size, 2);
    await assertAccessible(page);

    await press(playground, /^Remove Shared code/);
    assert.deepEqual([await listed(playground), await page.innerText("#title")], [["Your draft"], "Your draft"]);
    await press(playground, "Undo");
    assert.equal(await playground.code(), probe);
    await press(playground, "Reset");
    assert.equal(await playground.code(), "// theirs");
    await openListed(playground, /Your draft/);
    assert.deepEqual(await listed(playground), ["Your draft"]);
  });

  test("keeping shared code as the draft keeps the draft before it too, or changes nothing", async () => {
    const playground = await visit();
    const { page } = playground;
    await playground.type("// mine");
    await playground.goto(linkTo("// theirs"));
    await playground.type("// theirs, improved");

    await fillStorage(playground);
    await press(playground, "Keep as my draft");
    assert.match(await page.innerText("#sheet-notice"), /your draft is as it was/);
    assert.deepEqual(await listed(playground), ["Your draft", "Shared code edited"]);
    await page.evaluate(() => localStorage.removeItem("filler"));

    await press(playground, "Keep as my draft");
    assert.deepEqual([await page.innerText("#title"), await playground.state()], ["Your draft", "idle"]);
    await playground.goto("");
    assert.deepEqual([await playground.code(), await listed(playground)], ["// theirs, improved", ["Your draft", "Earlier draft"]]);
    await openListed(playground, /Earlier draft/);
    assert.equal(await playground.code(), "// mine");
    await press(playground, "Keep as my draft");
    assert.equal(await playground.code(), "// mine");
    await openListed(playground, /Earlier draft/);
    assert.equal(await playground.code(), "// theirs, improved");

    // The address of a draft that is gone does not stay in the history.
    const steps = await page.evaluate(() => history.length);
    await press(playground, "Keep as my draft");
    assert.deepEqual(await page.evaluate(() => [history.length, location.hash]), [steps, "#draft"]);
  });

  test("edits that the browser refuses to store are warned of until it takes them", async () => {
    const playground = await visit();
    const { page } = playground;
    const warnings = async () => [
      /a reload loses them/.test(await page.innerText("#sheet-notice")),
      await page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))),
    ];
    await fillStorage(playground);
    await playground.type("// mine");
    await openListed(playground, /True float64/);
    await openListed(playground, /Your draft/);
    assert.deepEqual([await playground.code(), await warnings()], ["// mine", [true, true]]);
    await page.evaluate(() => localStorage.removeItem("filler"));
    await playground.type("// mine, stored");
    assert.deepEqual(await warnings(), [false, false]);
  });

  test("Undo brings back all that a double click has removed", async () => {
    const playground = await visit();
    const { page } = playground;
    await page.evaluate(() => [1, 2, 3].forEach((time) => localStorage.setItem(`tilemat.playground.earlier-draft.${time}`, `// ${time}`)));
    await playground.goto("#earlier-draft=3");
    await page.getByRole("button", { name: /^Remove/ }).first().dblclick();
    assert.deepEqual(await listed(playground), ["Your draft", "Earlier draft"]);
    await press(playground, "Undo");
    assert.deepEqual([await playground.code(), (await listed(playground)).length], ["// 3", 4]);
  });

  // These keys and values are frozen: every release must read them.
  test("shared code and drafts that earlier releases stored still open", async () => {
    const playground = await visit();
    const [forTheTab, forGood] = [linkTo("// one"), linkTo("// two")];
    await playground.page.evaluate(([one, two]) => {
      sessionStorage.setItem(`tilemat.playground.${one.slice(1)}`, "// edits to one");
      localStorage.setItem(`tilemat.playground.shared.${two.slice(1)}`, "// edits to two");
      localStorage.setItem("tilemat.playground.earlier-draft.1798714800000", "// replaced");
    }, [forTheTab, forGood]);
    await playground.goto(forTheTab);
    assert.equal(await playground.code(), "// edits to one");
    await playground.page.evaluate(() => sessionStorage.clear());
    await playground.goto("#earlier-draft=1798714800000");
    assert.equal(await playground.code(), "// replaced");
    for (const code of ["edits to one", "edits to two"]) {
      await openListed(playground, new RegExp(code));
      assert.equal(await playground.code(), `// ${code}`);
    }
  });

  test("an edited example is marked, and Reset clears its error and can be undone without a keyboard", async () => {
    const playground = await visit("#example=pca");
    const { page } = playground;
    const [original, title] = [await playground.code(), await page.innerText("#title")];
    await playground.start("throw new Error('mine');");
    assert.match(await playground.outcome(), /mine/);
    assert.deepEqual(await listed(playground), ["Your draft", `${title} edited`]);

    await press(playground, "Reset");
    assert.deepEqual([await playground.code(), await playground.state(), await listed(playground)], [original, "idle", ["Your draft"]]);
    assert.equal(await page.locator(".error, .error-line").count(), 0);
    await playground.goto("#example=pca");
    await press(playground, "Undo reset");
    assert.deepEqual([await playground.code(), await playground.state()], ["throw new Error('mine');", "idle"]);
    assert.ok(await page.isHidden("#sheet-notice"));
  });

  test("Back returns to the sheet before, also where the address names none", async () => {
    for (const first of ["", "#v1=damaged", "#example=absent"]) {
      const playground = await visit(first);
      const { page } = playground;
      const title = await page.innerText("#title");
      await openListed(playground, /Your draft/);
      await page.goBack();
      await page.locator("#title", { hasText: title }).waitFor();
      assert.equal(await page.isVisible("#sheet-notice"), first !== "");
      await page.goForward();
      await page.locator("#title", { hasText: "Your draft" }).waitFor();
    }
  });

  test("a link survives what chat and mail programs do to it", async () => {
    const playground = await visit();
    const { page } = playground;
    const codes = Array.from({ length: 9999 }, (_, i) => `// ${"x".repeat(i % 7)}${i}`);
    const endsInUnderscore = codes.find((code) => linkTo(code).endsWith("_"));
    const changes = [
      ...[".", ")", ").", ",", "!", "%22", "%3E", "%29", "%3D%3D", "==", "_", "/", "%20", "&utm_source=chat"].map((tail) => (link) => link + tail),
      (link) => link.replace("=", "%3D"),
      (link) => link.replace("=", "%253d"),
      (link) => `${link.slice(0, 12)}%0D%0A${link.slice(12)}`,
    ];
    const cases = [...changes.map((change, i) => [codes[i], change(linkTo(codes[i]))]), [endsInUnderscore, linkTo(endsInUnderscore).slice(0, -1)]];
    for (const [code, hash] of cases) {
      await page.evaluate((next) => (location.hash = next), hash);
      // The page notes each address that it has read in the history.
      await page.waitForFunction(() => history.state);
      assert.equal(await playground.code(), code, hash);
      assert.equal(await page.getAttribute("#sheets [aria-current]", "href"), linkTo(code));
    }
  });
});
