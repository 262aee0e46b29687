// Checks that what the playground shows is true: exact values, honest labels, and nothing lost in silence.
import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { skipWithoutChromium } from "./chromium.js";
import { timeout, usePlayground } from "./playground.js";

const [green, magenta, cyan, white] = ["96,168,120,255", "255,0,255,255", "0,240,240,255", "244,243,238,255"];
const [darkest, brightest] = ["16,14,52,255", "252,244,176,255"];

describe("the playground's values", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });
  let playground, page, devTools;
  const errors = [];

  before(async () => {
    playground = await visit();
    page = playground.page;
    page.on("pageerror", (error) => errors.push(error));
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    devTools = await page.context().newCDPSession(page);
  });

  const run = (code) => playground.run(`const float64 = { type: "float64" }; ${code}`);
  const find = (title, selector) => playground.card(title).locator(selector);
  const texts = (title, selector) => find(title, selector).allTextContents();
  const readout = (title) => find(title, ".readout").textContent();
  const note = (title) => find(title, ".note").textContent();
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

  /** Returns the point of the window that lies some way across and down an element. */
  async function pointIn(locator, across = 0.5, down = 0.5) {
    await locator.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const { x, y, width, height } = await locator.evaluate((element) => element.getBoundingClientRect().toJSON());
    return { x: x + across * width, y: y + down * height };
  }

  async function hover(locator, across, down) {
    const { x, y } = await pointIn(locator, across, down);
    await page.mouse.move(x, y);
  }

  /** Puts fingers on the first list of points, moves them through the others, and lifts them. */
  async function touch(...steps) {
    for (const [k, touchPoints] of steps.entries()) await devTools.send("Input.dispatchTouchEvent", { type: k ? "touchMove" : "touchStart", touchPoints });
    await devTools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }

  /** Returns the rows of a card's canvas, with each pixel as "red,green,blue,alpha". */
  async function pixels(title) {
    const rows = await find(title, "canvas").evaluate((canvas) => {
      const row = (_, y) => canvas.getContext("2d").getImageData(0, y, canvas.width, 1).data.join();
      return Array.from({ length: canvas.height }, row);
    });
    return rows.map((row) => row.match(/\d+,\d+,\d+,\d+/g));
  }

  /** Returns how many marks of a kind a plot has. */
  async function marks(title, kind) {
    return (await find(title, `.plot .${kind}`).evaluateAll((paths) => paths.map((path) => path.getAttribute("d")))).join().split("M").length - 1;
  }

  test("a table tells a column's values apart, and gives each in full to copy", async () => {
    await run(`show(tm.matrix([[1234567.89, 1 / 3, 1.00000001], [1234571.40, 2, 1.00000002]], float64), { title: "sums" });
      show(tm.matrix([[0.1, 1 / 3, -0]]), { title: "single" });
      show(tm.matrix([[{ re: 1 / 3, im: -2 }]], { type: "complex128" }), { title: "complex" });`);
    assert.deepEqual(await texts("sums", "tbody td"), ["1234567.89", "0.333333", "1.00000001", "1234571.4", "2", "1.00000002"]);
    const third = find("sums", "tbody td").nth(1);
    await hover(third);
    assert.equal(await readout("sums"), "[0, 1] = 0.3333333333333333");
    await third.click();
    await find("sums", ".reading button").click();
    await find("sums", ".reading").getByText("Copied").waitFor();
    assert.equal(await clipboard(), "0.3333333333333333");

    await press("Shift");
    await find("single", ".scroller").focus();
    assert.equal(await readout("single"), "[0, 0] = 0.1");
    await press("ArrowRight", "ControlOrMeta+c");
    await find("single", ".reading").getByText("Copied").waitFor();
    assert.equal(await clipboard(), "0.33333334");
    await press("End");
    assert.equal(await readout("single"), "[0, 2] = -0");

    assert.deepEqual(await texts("complex", "tbody td"), ["0.333333-2i"]);
    await touch([await pointIn(find("complex", "tbody td"))]);
    await find("complex", ".readout").getByText("0.3333333333333333-2i").waitFor();
  });

  test("the keys turn a table's pages, and a table that shrinks shows all that is left", async () => {
    await run(`await slider("rows", { min: 3, max: 200, value: 200 }, (n) => show(tm.generate(n, 30, (i, j) => 100 * i + j), { title: "long", as: "table" }));`);
    await find("long", "input").first().fill("150");
    await find("long", ".scroller").press("ArrowUp");
    await press("End");
    assert.equal(await readout("long"), "[149, 29] = 14929");
    assert.equal(await find("long", ".marked").textContent(), "14929");
    await page.getByRole("slider").fill("3");
    await find("long", ".detail").getByText("3×30").waitFor();
    assert.deepEqual(await texts("long", "tbody th"), ["0", "1", "2"]);
  });

  test("a column's digits tell apart values on different pages, and twelve rows need no scrolling", async () => {
    await run(`show(tm.generate(60, 1, (i) => (i === 59 ? 1.00000002 : i + 1.00000001), float64), { title: "pages", as: "table" });
      show(tm.ones(12, 1), { title: "twelve" });`);
    assert.equal((await texts("pages", "tbody td"))[0], "1.00000001");
    assert.ok(await find("twelve", ".scroller").evaluate(({ scrollHeight, clientHeight }) => scrollHeight === clientHeight));
  });

  test("named numbers are exact, or say that they are not", async () => {
    await run(`show({ total: 123456.78, r2: 0.99996, near: 1 - 1e-9 / 3, pi: Math.PI, a: 1 / 7, b: 1 / 7 + 1e-8, z: { re: 1 / 3, im: -2 } }, { title: "named" });`);
    assert.deepEqual(await texts("named", "dd"), ["123456.78", "0.99996", "0.9999999997", "3.14159", "0.1428571", "0.1428572", "0.333333-2i"]);
    assert.equal(await find("named", ".rounded").count(), 5);
    await hover(find("named", "dd").nth(3));
    assert.equal(await readout("named"), `pi = ${Math.PI}`);
    await find("named", ".body [role=group]").press("End");
    assert.equal(await readout("named"), "z = 0.3333333333333333-2i");
    assert.deepEqual(JSON.parse((await playground.download("named", "json")).buffer).z, { re: 1 / 3, im: -2 });
  });

  test("scales and axes have true labels, and white is 0", async () => {
    await run(`show(tm.matrix([[1013.1, 1014.2]]), { title: "pressure", as: "heatmap" });
      show(tm.matrix([[-1, 0], [4.5, 11]]), { title: "signed", as: "heatmap", range: [-1, 10] });
      show(tm.full(2, 2, 7), { title: "flat", as: "heatmap" });
      plot({ x: [0, 0.7], y: [1, 1 + 4e-13] }, { title: "narrow" });
      plot([1.7e12, 1.7e12 + 2000], { title: "times" });
      plot([-1e308, 1e308], { title: "wide" });`);
    assert.deepEqual(await texts("pressure", ".ticks span"), ["1014.2", "1013.65", "1013.1"]);
    assert.deepEqual(await texts("signed", ".ticks span"), ["≥ 10", "0", "-1"]);
    assert.deepEqual((await pixels("signed")).flat().map((pixel) => pixel === white), [false, true, false, false]);
    assert.deepEqual(await texts("flat", ".ticks span"), ["7"]);
    assert.deepEqual(await texts("narrow", ".y-tick"), ["1", "1.0000000000001", "1.0000000000002", "1.0000000000003", "1.0000000000004"]);
    for (const label of await texts("narrow", ".x-tick")) assert.match(label, /^0(\.\d)?$/);
    for (const label of await texts("times", ".y-tick")) assert.match(label, /^\d{13}$/);
    assert.deepEqual(await texts("wide", ".y-tick"), ["-1e308", "-5e307", "0", "5e307", "1e308"]);
  });

  test("a reduced heat map keeps a spike, a dip and what is not finite, and says so", async () => {
    await run(`const odd = { 301007: 9, 455055: -9, 99600: Infinity, 703200: -Infinity };
      show(tm.generate(1100, 1000, (i, j) => (i === 703 && j !== 200 ? NaN : 10 + (odd[1000 * i + j] ?? 0))), { title: "large" });`);
    const rows = await pixels("large");
    const count = (colour) => rows.flat().filter((pixel) => pixel === colour).length;
    assert.deepEqual([brightest, darkest, magenta, cyan, green].map(count), [1, 1, 1, 1, rows[0].length - 1]);
    assert.ok(await find("large", "canvas").evaluate((canvas) => canvas.width <= canvas.clientWidth && canvas.height <= canvas.clientHeight));
    assert.deepEqual(await texts("large", ".key li"), ["NaN (999)", "+Infinity (1)", "−Infinity (1)"]);
    assert.match(await note("large"), /^Reduced: each cell is the most extreme of up to 8×8 values/);
    const y = rows.findIndex((row) => row.includes(brightest));
    await hover(find("large", "canvas"), (rows[y].indexOf(brightest) + 0.5) / rows[y].length, (y + 0.5) / rows.length);
    assert.equal(await readout("large"), "[301, 7] = 19");
    await find("large", "canvas").press("ArrowDown");
    assert.equal(await readout("large"), "[302, 7] = 10");
  });

  test("NaNs in every block do not hide the rest of a reduced heat map", async () => {
    await run(`show(tm.generate(700, 700, (i, j) => (i === 351 && j === 351 ? 9 : (i + j) % 3 ? 0 : NaN)), { title: "holes" });`);
    const all = (await pixels("holes")).flat();
    const count = (colour) => all.filter((pixel) => pixel === colour).length;
    assert.ok(count(green) > 0.4 * all.length && count(darkest) > 0.4 * all.length);
    assert.equal(count(brightest), 1);
  });

  test("a heat map zooms by keyboard, mouse and touch, and stays zoomed as it changes", async () => {
    await run(`await slider("frame", { min: 0, max: 1 }, (k) => show(tm.generate(400, 400, (i, j) => 1000 * i + j + k / 2), { title: "map" }));`);
    const canvas = find("map", "canvas");
    const showAll = () => playground.card("map").getByRole("button", { name: "Show all" }).click();
    const expect = (pattern) => find("map", ".note").getByText(pattern).waitFor();
    await canvas.press("+");
    assert.equal(await note("map"), "Rows 0–199, columns 0–199.");
    await press("End");
    assert.equal(await note("map"), "Rows 0–199, columns 200–399.");
    await page.getByRole("slider").fill("1");
    await find("map", ".readout").getByText("399.5").waitFor();
    assert.equal(await note("map"), "Rows 0–199, columns 200–399.");
    await canvas.press("0");
    await expect(/^Reduced/);

    const { x, y } = await pointIn(canvas);
    await page.mouse.dblclick(x, y);
    await expect(/^Rows (99|10\d)–\d+, columns (99|10\d)–/);
    await page.mouse.down();
    await page.mouse.move(x - 200, y);
    await page.mouse.up();
    await expect(/columns 200–399/);
    await showAll();
    await hover(canvas, 0.001, 0.001);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -200);
    await page.keyboard.up("Control");
    await expect("Rows 0–99, columns 0–99.");
    await showAll();

    const fingers = (gap) => [{ id: 0, x: x - gap, y }, { id: 1, x: x + gap, y }];
    await touch(fingers(30), fingers(60), fingers(120));
    await expect("Rows 150–249, columns 150–249.");
    await touch([{ x, y }], [{ x, y: y + 35 }], [{ x, y: y + 70 }]);
    await expect("Rows 125–224, columns 150–249.");
  });

  test("an image is averaged, is in colour for three or four members, and is saved as it looks", async () => {
    await run(`show(tm.generate(4, 4000, (i, j) => j % 2), { title: "stripes", as: "image" });
      show(tm.matrix([[1, 0], [0.2, 0], [0, 1]]).batched(3), { title: "colour", as: "image" });
      show(tm.matrix([[255], [0], [0], [51]]).batched(4), { title: "clear", as: "image", range: [0, 255] });
      show(tm.matrix([255, 0, 0]).batched(3), { title: "bytes", as: "image" });`);
    assert.deepEqual([await note("colour"), await note("bytes")], ["", "Levels outside 0 to 1 are clipped."]);
    for (const pixel of (await pixels("stripes"))[0]) assert.ok(Math.abs(parseInt(pixel) - 128) < 30, pixel);
    assert.deepEqual(await pixels("colour"), [["255,51,0,255", "0,0,255,255"]]);
    assert.deepEqual(await pixels("clear"), [["255,0,0,51"]]);
    await hover(find("colour", "canvas"), 0.25);
    assert.equal(await readout("colour"), "RGB [0, 0] = 1, 0.2, 0");
    const size = async (title) => {
      const { buffer } = await playground.download(title, "png");
      return [buffer.readUInt32BE(16), buffer.readUInt32BE(20)];
    };
    assert.deepEqual([await size("stripes"), await size("colour")], [[4000, 4], [2, 1]]);
  });

  test("a plot draws lone points and outliers, and counts those that it cannot place", async () => {
    await run(`const many = (f, length = 20000) => Array.from({ length }, (_, i) => f(i));
      plot(many((i) => (i % 5000 === 7 ? i : NaN)), { title: "lone" });
      plot({ y: many((i) => (i === 7777 ? 100 / 3 : i % 2)), as: "points" }, { title: "outlier" });
      plot(many((i) => (i === 7777 ? -5 : i % 2)), { title: "dip" });
      plot({ x: many((i) => i % 2), y: many((i) => i) }, { title: "tangle" });
      plot([1, 0, 10, -3, 100, Infinity], { title: "log", logY: true });
      plot([null, 5, undefined, 6], { title: "null" });
      plot(tm.matrix([[0.1, 0.2]]), { title: "single" });`);
    assert.equal(await marks("lone", "dots"), 4);
    await hover(find("outlier", ".plot"), 0.4, 0.05);
    assert.equal(await readout("outlier"), `(x, y) = 7777, ${100 / 3}`);
    await find("outlier", ".plot").press("ArrowRight");
    assert.equal(await readout("outlier"), "(x, y) = 7778, 0");
    await touch([await pointIn(find("dip", ".plot"), 0.4, 0.85)]);
    await find("dip", ".readout").getByText("7777, -5").waitFor();
    assert.equal(await note("tangle"), "1 line too dense to join up, drawn as points.");
    assert.equal(await marks("log", "off-scale"), 3);
    assert.match(await note("log"), /^2 points not above 0 on a log axis.* 1 point at infinity/);
    assert.deepEqual([await marks("null", "dots"), await note("null")], [2, "2 points not drawn: NaN or missing."]);
    await find("single", ".plot").press("End");
    assert.equal(await readout("single"), "(x, y) = 1, 0.2");
  });

  test("every column is plotted, and no two series look alike", async () => {
    await run(`show(tm.generate(20, 40, (i, j) => j + i / 100), { title: "columns", as: "plot" });
      plot(Array.from({ length: 32 }, (_, k) => ({ y: [k], as: "points" })), { title: "points" });`);
    const looks = (title) =>
      find(title, ".plot .series path").evaluateAll((paths) =>
        paths.map((path) => [getComputedStyle(path).stroke, getComputedStyle(path).strokeDasharray, path.getAttribute("d").match(/[a-z].*/)].join()),
      );
    for (const title of ["columns", "points"]) assert.equal(new Set(await looks(title)).size, 32);
    assert.match(await find("columns", ".pagers").innerText(), /Up to 32 of 40 columns/);
    await find("columns", "input").fill("8");
    await find("columns", ".legend").getByText("column 39").click();
    assert.equal(await find("columns", ".dimmed").count(), 31);
    await hover(find("columns", ".plot"), 0.001, 0.5);
    assert.equal(await readout("columns"), "[0, 39] = 39");
  });

  test("a solver's warning is shown with its answer, and goes with it", async () => {
    await run(`const x = await tm.linalg.solve(tm.generate(12, 12, (i, j) => 1 / (i + j + 1)), tm.ones(12, 1));
      show(x, { title: "shown" });
      plot(x, { title: "plotted" });
      show({ x }, { title: "named" });
      show(x, { title: "replaced" });
      show(tm.ones(2, 2), { title: "replaced" });
      show(await tm.linalg.inverse(tm.matrix([[1, 0], [0, 1], [1, 1], [1, 1]]).batched(2)), { title: "batch" });`);
    for (const title of ["shown", "plotted", "named"]) assert.match(await playground.card(title).innerText(), /warning: solve: .*ill-conditioned/i);
    assert.doesNotMatch(await playground.card("replaced").innerText(), /warning/i);
    assert.match(await find("batch", ".warning").innerText(), /member 1 is singular/);
    assert.deepEqual(await texts("batch", "tbody th"), ["0: 0", "0: 1", "1: 0", "1: 1"]);
  });

  test("odd outputs can be shown and read", async () => {
    await run(`show(tm.zeros(0, 3), { as: "heatmap" });
      show(tm.matrix([[NaN, Infinity]]), { title: "no scale", as: "heatmap" });
      show(tm.matrix([[5e-324, 1e-323]], float64), { title: "tiny", as: "heatmap" });
      show({});
      show(Object.groupBy([1, 2, 3], (n) => n % 2), { title: "groups" });
      show({ point: new (class { x = 1; })() }, { title: "instance" });
      plot([], { title: "nothing" });
      plot([[], [NaN], [5e-324]], { title: "gaps", logX: true });`);
    for (const surface of await page.locator("#output [tabindex='0']").all()) await surface.press("Shift+ArrowRight");
    assert.deepEqual(await playground.facts("groups"), { 0: "[2]", 1: "[1, 3]" });
    assert.deepEqual(await playground.facts("instance"), { point: "{ x: 1 }" });
    assert.equal(await note("nothing"), "There are no points.");
    assert.deepEqual(await pixels("no scale"), [[green, magenta]]);
    assert.deepEqual(await pixels("tiny"), [[darkest, brightest]]);
    await press("ArrowDown", "ArrowDown");
    assert.equal(await readout("gaps"), "series 2 (x, y) = 0, 5e-324");
    assert.deepEqual(errors, []);
  });

  test("on a phone, long names leave room for the values, and every output is accessible", async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    await run(`const name = "W".repeat(200);
      await slider("The regularisation of the model", { min: 0, max: 9 }, () => {});
      show(tm.matrix([[1234567.89, 2]], float64), { title: "table", header: [name, name], rowNames: [name] });
      show({ [name]: Math.PI }, { title: "named" });
      show(tm.generate(400, 400, (i, j) => i / j), { title: "map" });
      plot([{ name, y: [1, NaN] }, { y: [2] }], { title: "plot", xLabel: name, yLabel: name });`);
    const box = (locator) => locator.first().boundingBox();
    assert.ok((await box(page.getByRole("slider"))).width > 200);
    assert.ok((await box(find("plot", ".plot"))).width > 300);
    await find("table", "tbody td").first().click();
    assert.equal(await find("table", ".scroller").evaluate(({ scrollLeft }) => scrollLeft), 0);
    for (const value of [find("table", "tbody td"), find("table", ".value"), find("named", "data")]) {
      const { x, width } = await box(value);
      assert.ok(x > 0 && x + width < 390);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    await assertAccessible(page);
  });
});
