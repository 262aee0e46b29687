// The first screen, the manual, the reference and the check, on a static host under a sub-path.
// web/build/pages_test.go follows every link, and site.test.js runs the whole check.
import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { inflateSync } from "node:zlib";
import { assertAccessible } from "./accessibility.js";
import { skipWithoutChromium } from "./chromium.js";
import { timeout, usePlayground } from "./playground.js";

const desktop = { width: 1440, height: 800 };
const phone = { width: 390, height: 664 };

describe("the site", { skip: skipWithoutChromium, timeout: 4 * timeout }, () => {
  const openPlayground = usePlayground({ webgpu: false });
  let page, url;
  before(async () => {
    ({ page, url } = await openPlayground());
  });

  async function visit(path, size = desktop) {
    await page.setViewportSize(size);
    // A change of the fragment alone would keep the page as the last test left it.
    await page.goto("about:blank");
    await page.goto(url + path);
  }

  const inSight = (locator) =>
    locator.evaluate((element) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    });

  const fitsTheWidth = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

  /** Checks the chapter in sight. It first takes the others out, as axe would spend seconds on them. */
  async function assertChapterAccessible() {
    await page.locator("article:not(:visible)").evaluateAll((chapters) => chapters.forEach((chapter) => chapter.remove()));
    await assertAccessible(page);
  }

  for (const size of [desktop, phone]) {
    test(`introduces tilemat on a first visit, and then makes room, at ${size.width} px`, async () => {
      await page.setViewportSize(size);
      const playground = await openPlayground("");
      const texts = ["library for JavaScript and Go", "not published", "npm install", "go mod edit", "tm.linalg.solve", "show, plot"];
      for (const text of texts) assert.ok(await inSight(page.locator("#intro").getByText(text)), text);
      for (const name of ["Manual", "Reference", /^Check/]) assert.ok(await inSight(page.locator(".masthead").getByRole("link", { name })), name);
      assert.ok(await fitsTheWidth());
      await playground.finished();

      await playground.goto("");
      assert.equal(await page.isVisible("#intro"), false);
      assert.ok(await inSight(page.locator("#run")));
      await page.getByRole("button", { name: "About" }).click();
      await page.getByRole("button", { name: "Close the introduction" }).click();
      assert.equal(await page.getAttribute("#about:focus", "aria-expanded"), "false");
    });
  }

  test("shows one chapter, and follows links between chapters and back", async () => {
    await visit("manual.html");
    const title = page.locator("h1:visible");
    assert.equal(await title.textContent(), "tilemat");
    const picture = page.locator("article img:visible").first();
    assert.ok(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));

    await page.locator("#contents").getByRole("link", { name: "Batches" }).click();
    const link = page.locator('#batches a[href="#linalg/errors"]').first();
    await link.click();
    await page.locator('#contents [href="#linalg"][aria-current]').waitFor();
    assert.ok(await inSight(page.locator('[id="linalg/errors"]')));
    assert.match(await page.title(), /^Solvers.* · tilemat manual$/);
    await page.goBack();
    await page.locator('#contents [href="#batches"][aria-current]').waitFor();
    assert.equal(await title.textContent(), "Batches");
    assert.ok(await inSight(link), "Back returns to the place that was left");

    await visit("manual.html#no-such-chapter");
    await page.getByText("is not here").waitFor();
    assert.equal(await title.textContent(), "tilemat");
    await assertChapterAccessible();
  });

  test("fits every chapter on a phone, where wide tables scroll", async () => {
    for (const path of ["reference.html#Linalg.solve", "manual.html#performance/reproducing"]) {
      await visit(path, phone);
      assert.ok(await inSight(page.locator("h2:target, :target > h2")), path);
      await page.addStyleTag({ content: "article { display: block }" });
      assert.ok(await fitsTheWidth(), path);
    }
    assert.ok(await page.locator("#performance .table").evaluateAll((boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth)));

    await visit("reference.html", phone);
    await page.getByText("Chapters").click();
    await page.locator("#contents").getByRole("link", { name: "tm.io" }).click();
    await page.locator("#contents details:not([open])").waitFor();
    assert.ok(await inSight(page.locator("#IO h1")));
    await assertChapterAccessible();
  });

  test("finds a function first, by its name or by NumPy's", async () => {
    await visit("manual.html#fft");
    const field = page.getByRole("combobox");
    const first = page.getByRole("option").first();
    await page.keyboard.press("/");
    await page.keyboard.type("a");
    await first.waitFor();
    const wanted = {
      inverse: "reference.html#Linalg.inverse",
      transpose: "reference.html#Matrix.t",
      Transpose: "reference.html#Matrix.t",
      "np.linalg.inv(a)": "reference.html#Linalg.inverse",
      determinant: "reference.html#Linalg.det",
      "least squares": "reference.html#Linalg.lstsq",
      "matrix multiplication": "reference.html#Matrix.matMul",
      dot: "reference.html#Matrix.matMul",
      trsm: "reference.html#Blas.trsm",
      eye: "reference.html#Tilemat.identity",
      astype: "reference.html#Matrix.convert",
      null_space: "reference.html#Linalg.nullSpace",
      matmul: "reference.html#Matrix.matMul",
      sum: "reference.html#Matrix.sum",
      "blas.sum": "reference.html#Blas.sum",
      fft: "reference.html#FFT.fft",
      choleski: "reference.html#Linalg.cholesky",
      OpenOptions: "reference.html#OpenOptions",
      ErrSingular: "manual.html#reference/errors",
      "mixed precision": "manual.html#linalg/mixed-precision",
    };
    const found = {};
    for (const query of Object.keys(wanted)) {
      await field.fill(query);
      found[query] = await first.getAttribute("href");
    }
    assert.deepEqual(found, wanted);
    await assertChapterAccessible();

    await field.fill("<qqq>");
    assert.equal(await page.textContent("#search-status"), "No matches");
    await field.fill("inverse");
    for (const key of ["ArrowDown", "ArrowUp", "Enter"]) await field.press(key);
    await page.waitForURL(/reference\.html#Linalg\.inverse$/);
    assert.match(await page.textContent(":target"), /inverse<T extends SolverType>\(a: Matrix<T>.*Returns a⁻¹/);
  });

  test("says when the search cannot load, and tries again", async () => {
    await visit("manual.html");
    await page.route("**/search.json", (route) => route.fulfill({ status: 503 }));
    await page.getByRole("combobox").fill("sv");
    await page.getByText("the server answered 503").waitFor();
    await page.unroute("**/search.json");
    await page.getByRole("combobox").fill("svd");
    await page.getByRole("option", { name: /^tm\.linalg\.svd/ }).waitFor();
  });

  test("runs every example that has a link to the playground", async () => {
    const programs = new Set();
    for (const path of ["manual.html", "reference.html#Linalg.solve"]) {
      await visit(path);
      for (const hash of await page.locator("a.try").evaluateAll((links) => links.map((link) => link.hash))) {
        programs.add(String(inflateSync(Buffer.from(hash.slice("#v1=".length), "base64url"))));
      }
    }
    assert.ok(programs.size >= 15);
    await page.locator(":target").getByRole("link", { name: "Open in the playground" }).first().click();
    await page.locator("#title:not(:empty)").waitFor();
    await page.click("#run");
    await page.locator("#output").getByText("0.375").waitFor();

    // In the draft they share a worker, which is much quicker.
    const playground = await openPlayground();
    for (const code of programs) {
      await playground.start(code);
      assert.equal(await playground.outcome(), "", code);
      assert.notEqual(await page.textContent("#output"), "", `this shows nothing:\n${code}`);
    }
  });

  describe("the check", () => {
    const report = () => page.locator("#report:visible").textContent();

    /** Has the page's worker load the library with changes to each device, `tm`, and to `Matrix`. */
    async function withLibraryChanged(t, change) {
      const body = `import { open as real, Matrix } from "./index.js?real";
        export async function open(options) { const tm = await real(options); ${change}; return tm; }`;
      await page.route("**/tilemat/index.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
      t.after(() => page.unroute("**/tilemat/index.js"));
    }

    test("stops work that never ends, and starts again", async (t) => {
      await withLibraryChanged(t, "tm.check = ({ onProgress }) => { onProgress(1, 4); for (;;); }");
      await visit("check.html", phone);
      await page.click("#start");
      await page.getByText("Self-test on CPU").waitFor();
      await assertAccessible(page);
      await page.keyboard.press("Enter");
      assert.match(await report(), /^Stopped before the end/);

      await page.getByLabel("Device").selectOption("webgpu");
      await page.click("#start");
      assert.match(await report(), /^The check could not finish: .*adapter/);
    });

    test("fails a fast wrong answer, and copies the report", async (t) => {
      await withLibraryChanged(
        t,
        `tm.check = async () => ({ failures: [], report: "self-test" });
        Matrix.prototype.matMul = Matrix.prototype.mulElem;
        tm.linalg.solve = async (a) => a.scale(NaN);
        tm.fft.fft = (a) => a.complex(a)`,
      );
      await visit("check.html", phone);
      await page.click("#start");
      assert.match(await report(), /^Failed: 4 of the checks.*^self-test.*^product, float64, 64×64: .*WRONG/ms);
      assert.ok(await fitsTheWidth());
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await page.click("#copy");
      await page.getByText("Copied.").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await report());
      await assertAccessible(page);
    });
  });
});
