// Adds files as a visitor does, chooses how to read them, and loads them in programs.
import assert from "node:assert/strict";
import { mkdtemp, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { crc32 } from "node:zlib";
import { assertAccessible } from "./accessibility.js";
import { skipWithoutChromium } from "./chromium.js";
import { runInFirefox, skipWithoutFirefox } from "./firefox.js";
import { timeout, usePlayground } from "./playground.js";

const csv = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

/** Returns an .npz archive of float64 vectors, as numpy.savez stores them. */
function npz(name, vectors) {
  const words = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const longs = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [entries, directory] = [[], []];
  for (const [member, values] of Object.entries(vectors)) {
    const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${values.length},), }`.padEnd(117) + "\n";
    const npy = Buffer.concat([Buffer.from("\x93NUMPY\x01\x00", "latin1"), words(header.length), Buffer.from(header), Buffer.from(Float64Array.from(values).buffer)]);
    const path = Buffer.from(`${member}.npy`);
    const description = Buffer.concat([words(20, 0, 0, 0, 33), longs(crc32(npy), npy.length, npy.length), words(path.length, 0)]);
    directory.push(longs(0x02014b50), words(20), description, words(0, 0, 0), longs(0, Buffer.concat(entries).length), path);
    entries.push(longs(0x04034b50), description, path, npy);
  }
  const [body, index, count] = [Buffer.concat(entries), Buffer.concat(directory), Object.keys(vectors).length];
  const end = [longs(0x06054b50), words(0, 0, count, count), longs(index.length, body.length), words(0)];
  return { name, mimeType: "application/zip", buffer: Buffer.concat([body, index, ...end]) };
}

/** Returns a PNG file that repeats a row of pixels, each [red, green, blue, alpha]. */
async function png(page, name, width, height, pattern) {
  const bytes = await page.evaluate(async ([w, h, pixels]) => {
    const [tile, canvas] = [new OffscreenCanvas(pixels.length, 1), new OffscreenCanvas(w, h)];
    tile.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(pixels.flat()), pixels.length), 0, 0);
    const context = canvas.getContext("2d");
    context.fillStyle = context.createPattern(tile, "repeat");
    context.fillRect(0, 0, w, h);
    return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  }, [width, height, pattern]);
  return { name, mimeType: "image/png", buffer: Buffer.from(bytes) };
}

/** Returns the size of a picture file, and its pixel at the middle. */
function decode(page, { buffer }) {
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(image, -(image.width >> 1), -(image.height >> 1));
    return { size: [image.width, image.height], pixel: [...context.getImageData(0, 0, 1, 1).data] };
  }, new Uint8Array(buffer));
}

describe("files", { skip: skipWithoutChromium, timeout: 10 * timeout }, () => {
  const visit = usePlayground({ webgpu: false });
  let playground, page;

  async function start() {
    playground = await visit();
    page = playground.page;
    await playground.type("\n");
  }
  const preview = (name) => page.getByRole("group", { name: `Preview of ${name}`, exact: true });
  const problem = (name) => preview(name).locator(".problem").innerText();
  const shape = (name) => playground.card(name).locator(".detail").innerText();

  async function add(...files) {
    await page.setInputFiles("#picker", files);
    await playground.previewed();
  }

  /** Sets a control of a preview, and waits for the new reading. */
  async function choose(name, label, value) {
    const control = preview(name).getByLabel(label, { exact: true });
    if (typeof value === "boolean") await control.setChecked(value);
    else if (await control.evaluate((element) => element.tagName === "SELECT")) await control.selectOption({ label: value });
    else await control.fill(value).then(() => control.press("Enter"));
    await playground.previewed();
  }

  /** Presses Use, and returns the line that it wrote. */
  async function use(name) {
    const before = await playground.code();
    await page.getByRole("button", { name: `Use ${name} in the code` }).click();
    let code = before;
    while (code === before) code = await playground.code();
    return code.split("\n").find((line) => !before.split("\n").includes(line));
  }

  /** Adds code at the cursor, and runs it all. */
  async function runWith(code) {
    await page.keyboard.insertText(code);
    await page.keyboard.press("ControlOrMeta+Enter");
    await playground.finished();
  }

  test("Use never declares a name twice", async () => {
    await start();
    await playground.type("const { salesData2 } = {};\n");
    const names = ["sales.csv", "sales-de.csv", "sales.tsv", "2024.csv", "2025.csv", "größe (1).csv"];
    await add(...names.map((name, i) => csv(name, `${i},1\n`)));
    const variables = [];
    for (const name of [...names, "sales.csv"]) variables.push(/^const (\S+) = await load\("[^"]+"\);$/.exec(await use(name))[1]);
    assert.deepEqual(variables, ["salesData", "salesDeData", "salesData3", "fileData", "fileData2", "größe1Data", "salesData4"]);
    await runWith(`show(tm.matrix([await Promise.all([${variables}].map((m) => m.at(0, 0)))]), { title: "firsts" });`);
    assert.deepEqual(await playground.cells("firsts"), [[0, 1, 2, 3, 4, 5, 0]]);
    assert.equal(await page.locator(".preview").count(), 0, "a run's output takes the place of the previews");
  });

  test("a file that is saved again keeps loading, in the version that the page names", async (t) => {
    await start();
    const folder = await mkdtemp(join(tmpdir(), "tilemat-"));
    t.after(() => rm(folder, { recursive: true }));
    const path = join(folder, "log.csv");
    const saveIn = async (year, text) => {
      await writeFile(path, text);
      await utimes(path, new Date(year, 5, 15), new Date(year, 5, 15));
    };
    const loaded = async () => {
      await playground.run('show(await load("log.csv"), { title: "log" });');
      return playground.cells("log");
    };
    await saveIn(2020, "1,2\n");
    await add(path);
    await choose("log.csv", "column 1", false);
    await saveIn(2021, "3,4\n5,6\n");
    assert.deepEqual(await loaded(), [[1, 2]]);
    assert.match(await page.innerText("#files"), /4 B, saved 15 Jun 2020/);
    await add(path);
    assert.match(await preview("log.csv").innerText(), /8 B, saved 15 Jun 2021/);
    assert.deepEqual(await playground.cells("log.csv"), [[4], [6]], "the choices outlast the version");
    assert.deepEqual(await loaded(), [[3, 4], [5, 6]]);
  });

  test("a bad file is named, and hides no other preview", async () => {
    await start();
    const broken = { name: "bad.png", mimeType: "image/png", buffer: Buffer.from("no picture") };
    await add(csv("ragged.csv", "1,2\n3,4\n5\n6,7\n"), broken, { ...broken, name: "bad.npz", mimeType: "application/zip" }, csv("good.csv", "1,2\n"));
    assert.match(await problem("ragged.csv"), /^ragged\.csv cannot be read: .*line 3/);
    assert.match(await problem("bad.png"), /^bad\.png cannot be read: it is not an image/);
    assert.match(await problem("bad.npz"), /^bad\.npz cannot be read: /);
    assert.deepEqual(await playground.cells("good.csv"), [[1, 2]]);
    await assertAccessible(page);
    await playground.start('await load("good.csv");\nawait load("ragged.csv");');
    assert.match(await playground.outcome(), /^Line 2 .*load: ragged\.csv: .*line 3/);
  });

  test("an archive opens on its first array, and Use loads the chosen one", async () => {
    await start();
    await add(npz("pair.npz", { x: [1, 2], y: [3] }), npz("single.npz", { x: [4] }));
    assert.deepEqual(await playground.cells("pair.npz"), [[1], [2]]);
    await choose("pair.npz", "Array, of 2", "y");
    assert.deepEqual(await playground.cells("pair.npz"), [[3]]);
    assert.equal(await use("single.npz"), 'const singleData = await load("single.npz");');
    assert.equal(await use("pair.npz"), 'const pairData = await load("pair.npz", { member: "y" });');
  });

  test("columns are picked and encoded, and a program gets their names", async () => {
    await start();
    await add(csv("tips.csv", "guest,bill,sex,size\nAda,16.5,F,2\nBen,10,M,3\nCy,7,M,4\n"));
    assert.deepEqual(await playground.cells("tips.csv"), [[16.5, 2], [10, 3], [7, 4]]);
    await choose("tips.csv", "size", false);
    assert.equal(await page.evaluate(() => document.activeElement.parentElement.title), "size");
    await choose("tips.csv", "sex one-hot", true);
    const values = [[16.5, 1, 0], [10, 0, 1], [7, 0, 1]];
    assert.deepEqual(await playground.cells("tips.csv"), values);
    await preview("tips.csv").getByText("Reading options").click();
    await assertAccessible(page);
    assert.equal(await use("tips.csv"), 'const tipsData = await load("tips.csv", { columns: ["bill", "sex"], oneHot: ["sex"] });');
    await runWith('show(tipsData, { title: "tips" }); show({ header: tipsData.header.join(), rows: tipsData.rowNames.join(), of: tipsData.rowNamesHeader }, { title: "names" });');
    assert.deepEqual(await playground.cells("tips"), values);
    assert.match(String((await playground.download("tips", "csv")).buffer), /^guest,bill,sex_F,sex_M\nAda,/);
    assert.deepEqual(await playground.facts("names"), { header: "bill,sex_F,sex_M", rows: "Ada,Ben,Cy", of: "guest" });
  });

  test("reading options mend a file that failed, and change one that was misread", async () => {
    await start();
    await add(csv("gaps.csv", "x,y\n1,2\n3,?\n4,5\n"), csv("commas.csv", "1,5\n2,5\n"), csv("words.csv", "a,b\nx,y\nx,w\n"));
    assert.match(await problem("gaps.csv"), /missing/);
    await choose("gaps.csv", "Missing values", "?, -");
    assert.deepEqual(await playground.cells("gaps.csv"), [[1, 2], [3, NaN], [4, 5]]);
    assert.equal(await preview("gaps.csv").getByRole("alert").count(), 0);
    assert.equal(await use("gaps.csv"), 'const gapsData = await load("gaps.csv", { missing: ["?", "-"] });');

    await choose("words.csv", "Columns to one-hot", "true");
    assert.equal(await use("words.csv"), 'const wordsData = await load("words.csv", { oneHot: true });');

    await choose("commas.csv", "column 1", false);
    await preview("commas.csv").getByText("Reading options").click();
    await choose("commas.csv", "Delimiter", "Semicolon");
    await choose("commas.csv", "Decimal mark", "Comma: 1,5");
    await choose("commas.csv", "Header", "None");
    assert.deepEqual(await playground.cells("commas.csv"), [[1.5], [2.5]]);
    assert.equal(await use("commas.csv"), 'const commasData = await load("commas.csv", { delimiter: "semicolon", decimal: "comma", header: 0 });');
  });

  test("a photo of 24 megapixels opens in colour, filtered, and downloads as it looks", async () => {
    await start();
    // Any sample of these stripes is pure red or blue, and their average is neither.
    await add(await png(page, "photo.png", 6000, 4000, [[240, 0, 0, 255], [0, 0, 120, 255]]));
    assert.match(await shape("photo.png"), /683×1024/);
    assert.match(await preview("photo.png").innerText(), /Shrank the picture from 6000×4000 to 1024×683/);
    const assertBlend = ({ pixel }) => [120, 0, 60, 255].forEach((level, c) => assert.ok(Math.abs(pixel[c] - level) <= 3, `the pixel is ${pixel}`));
    const saved = await decode(page, await playground.download("photo.png", "png"));
    assert.deepEqual(saved.size, [1024, 683]);
    assertBlend(saved);
    assert.equal(await use("photo.png"), 'const photoData = await load("photo.png", { channels: "rgb", maxSide: 1024 });');

    await page.click('nav a[href="#example=svd"]');
    await playground.card("Singular values").waitFor();
    await playground.finished();
    assertBlend(await decode(page, await playground.download("Picture", "png")));
  });

  test("without the new options, a picture loads at its full size as it always has", async () => {
    await start();
    await add(await png(page, "wide.png", 3000, 1, [[255, 102, 51, 255], [0, 0, 0, 0]]));
    await playground.run(`const facts = {};
      for (const options of [{}, { channel: "green" }, { channel: "alpha" }, { channels: "rgba", maxSide: 5000 }]) {
        const image = await load("wide.png", { ...options, type: "float64" });
        facts[Object.values(options)[0] ?? "brightness"] = [image.count, image.rows, image.cols, ...(await image.data()).slice(0, 2)].join();
      }
      for (const maxSide of [0, 2.5, "9"]) facts[maxSide] = await load("wide.png", { maxSide }).catch((error) => error.name);
      show(facts, { title: "levels" });`);
    assert.deepEqual(await playground.facts("levels"), {
      brightness: `1,1,3000,${(0.2126 * 255 + 0.7152 * 102 + 0.0722 * 51) / 255},${(0.2126 * 255 + 0.7152 * 255 + 0.0722 * 255) / 255}`,
      green: "1,1,3000,0.4,0",
      alpha: "1,1,3000,1,0",
      rgba: "4,1,3000,1,0",
      ...Object.fromEntries([0, 2.5, 9].map((maxSide) => [maxSide, "RangeError"])),
    });
  });

  test("a matrix too large to show is previewed in part, and says so", async () => {
    await start();
    await add(csv("big.mtx", "%%MatrixMarket matrix coordinate real general\n4100 4100 1\n1 1 7\n"));
    assert.equal((await playground.cells("big.mtx"))[0][0], 7);
    assert.match(await preview("big.mtx").innerText(), /only the first 1000×1000 of 4100×4100/);
  });

  test("a preview that never ends holds up no download, and closing it frees the next", async () => {
    await start();
    await playground.run('show(tm.matrix([[1, 2]]), { title: "pair" });');
    await add(csv("first.csv", "1,2\n"));
    const worker = page.workers().find((one) => one.url().endsWith("file-worker.js"));
    await worker.evaluate(() => void (globalThis.createImageBitmap = () => new Promise(() => (globalThis.isStuck = true))));
    await page.setInputFiles("#picker", await png(page, "slow.png", 1, 1, [[0, 0, 0, 255]]));
    while (!(await worker.evaluate("globalThis.isStuck")));
    assert.equal(String((await playground.download("pair", "csv")).buffer), "1,2\n");
    const ended = worker.waitForEvent("close");
    await add(csv("next.csv", "3,4\n"));
    assert.deepEqual(await playground.cells("next.csv"), [[3, 4]]);
    await ended;
  });

  test("on a phone, a new file's preview is on the screen", async (t) => {
    const desktop = page.viewportSize();
    await page.setViewportSize({ width: 390, height: 700 });
    t.after(() => page.setViewportSize(desktop));
    await start();
    const name = `${"a-long-name-".repeat(6)}.csv`;
    await add(csv(name, `${"heading".repeat(9)},b\n1,2\n`));
    const toolbar = await page.locator(".toolbar").boundingBox();
    const [heading, cell] = [await preview(name).locator("h3").first().boundingBox(), await preview(name).locator("td").first().boundingBox()];
    assert.ok(heading.y >= toolbar.y + toolbar.height, "the preview starts below the toolbar");
    assert.ok(heading.y < 250, "and near it");
    assert.ok(cell.y + cell.height <= 700, "its values are in sight");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  });
});

/** Runs in a page that frames the playground. It adds a picture of thin stripes, and returns a row of its preview. */
async function previewStripes() {
  const frame = Object.assign(document.createElement("iframe"), { src: "site/#draft", width: 1200, height: 800 });
  document.body.replaceChildren(frame);
  const until = async (selector) => {
    while (!frame.contentDocument.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 100));
    return frame.contentDocument.querySelector(selector);
  };
  await until("#title:not(:empty)");
  const canvas = new OffscreenCanvas(8192, 8);
  const context = canvas.getContext("2d");
  context.fillStyle = "black";
  for (let x = 0; x < canvas.width; x += 8) context.fillRect(x, 0, 2, 8);
  const transfer = new DataTransfer();
  transfer.items.add(new File([await canvas.convertToBlob()], "stripes.png", { type: "image/png" }));
  Object.assign(await until("#picker"), { files: transfer.files }).dispatchEvent(new Event("change"));
  const preview = await until(".preview:not([aria-busy])");
  [...preview.querySelectorAll(".tabs button")].find((tab) => tab.textContent === "Table")?.click();
  return [...preview.querySelectorAll(".problem:not([hidden]), tbody tr:first-child td")].map((cell) => cell.textContent);
}

test("Firefox shrinks a picture with a filter too", { skip: skipWithoutFirefox, timeout }, async (t) => {
  // A quarter of each 8 pixels is black, and the rest lies on white. The filter differs at the edge.
  const row = await runInFirefox(t, previewStripes);
  assert.ok(row.length > 4 && row.slice(2).every((level) => Math.abs(level - 0.75) < 0.02), `the row is ${row}`);
});
