// Pictures in and out. The tests of canvases run where chromium.test.js loads this file.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, assertRows, failure } from "./assertions.js";
import { eachDevice } from "./devices.js";

/** Returns a picture in which each channel takes every value, and no two pixels in a line agree. */
function picture(width, height, alpha = (pixel) => 255 - pixel) {
  const data = new Uint8ClampedArray(4 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    data.set([pixel, 7 * pixel + 3, 11 * pixel + (pixel >> 8), alpha(pixel)].map((level) => level & 255), 4 * pixel);
  }
  return { data, width, height };
}

const opaque = (width, height) => picture(width, height, () => 255);

function assertPixels({ data, width, height }, want) {
  assert.deepEqual([width, height], [want.width, want.height]);
  const at = want.data.findIndex((byte, index) => byte !== data[index]);
  assert.equal(at, -1, `byte ${at} is ${data[at]}, not ${want.data[at]}`);
}

eachDevice("pixels", (context) => {
  test("a picture becomes channels, or brightness", async () => {
    const { tm } = context;
    const pixels = { width: 2, height: 1, data: Uint8Array.of(255, 0, 51, 102, 0, 255, 0, 255) };
    const colour = tm.fromPixels(pixels, { type: "float64" });
    assert.deepEqual([colour.count, colour.shape], [3, [1, 2]]);
    await assertRows(colour, [[1, 0], [0, 1], [0.2, 0]]);
    await assertRows(tm.fromPixels(pixels, { channels: "rgba", type: "int32" }), [[255, 0], [0, 255], [51, 0], [102, 255]]);
    const gray = tm.fromPixels(pixels, { channels: "gray" });
    assert.equal(gray.isBatch(), false);
    await assertNear(gray, [0.2126 + 0.2 * 0.0722, 0.7152], 1);
    await assertRows(tm.fromPixels(pixels, { channels: "gray", type: "int32" }), [[58, 182]]);
    const white = { data: new Uint8Array(4).fill(255), width: 1, height: 1 };
    await assertRows(tm.fromPixels(white, { channels: "gray", type: "float64" }), [[1]]);
  });

  test("every byte comes back, in every type", async () => {
    const pixels = picture(37, 9);
    for (const type of ["float32", "float64", "float16", "int32"]) {
      assertPixels(await context.tm.fromPixels(pixels, { channels: "rgba", type }).toPixels(), pixels);
    }
  });

  test("a range is scaled and clipped, a view is followed, and NaN is transparent", async () => {
    const { tm } = context;
    const levels = async (image, range) => {
      const { data } = await image.toPixels({ range });
      return Array.from({ length: data.length / 4 }, (_, at) => (data[4 * at + 3] ? data[4 * at + 1] : "clear"));
    };
    const values = tm.matrix([[-Infinity, 12, NaN], [10, 20, 99]]);
    assert.deepEqual(await levels(values.t(), [10, 20]), [0, 0, 51, 255, "clear", 255]);
    assert.deepEqual(await levels(values.row(1), [20, 10]), [255, 0, 0]);
    for (const type of ["float64", "int32"]) {
      assert.deepEqual(await levels(tm.matrix([[2e9, 2e9 + 1, 2e9 + 5]], { type }), [2e9, 2e9 + 5]), [0, 51, 255]);
    }
  });

  test("mistakes are named, and nothing is left on the device", async () => {
    const { tm } = context;
    assert.throws(() => tm.fromPixels(new Blob()), failure("argument", /createImageBitmap/));
    assert.throws(() => tm.fromPixels({ ...picture(2, 2), width: 3 }), failure("shape", /24 bytes, and the data has 16/));
    assert.throws(() => tm.fromPixels({ width: 1, height: 1, data: new Float32Array(4) }), failure("argument", /one byte/));
    assert.throws(() => tm.fromPixels(picture(1, 1), { channels: "red" }), failure("argument", /"gray", "rgb", "rgba"/));
    assert.throws(() => tm.fromPixels(picture(1, 1), { type: "complex64" }), failure("argument", /complex64/));
    await assert.rejects(tm.ones(2, 2).batched(2).toPixels(), failure("shape", /1, 3 or 4 channels/));
    await assert.rejects(tm.ones(0, 2).toPixels(), failure("shape"));
    await assert.rejects(tm.ones(1, 1, { type: "complex64" }).toPixels(), failure("type", /abs/));
    await assert.rejects(tm.ones(1, 1).toPixels({ range: [1, 1] }), failure("argument", /range/));
    await assert.rejects(tm.ones(1, 1).draw("#canvas"), failure("argument", /a canvas/));
    await assert.rejects(tm.ones(1, 40000).draw({}), failure("tooLarge", /40000×1/));

    const fresh = await context.open();
    const image = fresh.fromPixels(picture(3, 3));
    await image.toPixels();
    image.dispose();
    await fresh.wait();
    assert.equal(fresh.profile().liveBytes, 0);
    fresh.close();
  });

  if (typeof document === "undefined") return;

  const newCanvas = () => globalThis.document.createElement("canvas");
  const hasRead = (tm) => tm.profile().operations.some(({ name }) => name === "read");
  const contentOf = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);

  test("every kind of source gives its pixels, at its own size", async () => {
    const { ImageData, Image, OffscreenCanvas, VideoFrame, createImageBitmap } = globalThis;
    const pixels = opaque(6, 4);
    const imageData = new ImageData(pixels.data, 6, 4);
    const [canvas, offscreen] = [Object.assign(newCanvas(), { width: 6, height: 4 }), new OffscreenCanvas(6, 4)];
    for (const target of [canvas, offscreen]) target.getContext("2d").putImageData(imageData, 0, 0);
    const image = Object.assign(new Image(60, 40), { src: canvas.toDataURL() });
    await image.decode();
    const [bitmap, frame] = [await createImageBitmap(imageData), new VideoFrame(canvas, { timestamp: 0 })];
    for (const source of [imageData, canvas, offscreen, image, bitmap, frame]) {
      const back = await context.tm.fromPixels(source).toPixels();
      assert.ok(back instanceof ImageData);
      assertPixels(back, pixels);
    }
    bitmap.close();
    frame.close();
    for (const source of [bitmap, frame, new Image(), globalThis.document.createElement("video")]) {
      assert.throws(() => context.tm.fromPixels(source), failure("argument", /no picture/));
    }
  });

  test("draw fills a canvas of any size, and reads nothing from a GPU", async () => {
    const { tm, backend } = context;
    tm.clearProfile();
    const canvas = newCanvas();
    for (const pixels of [opaque(37, 9), opaque(64, 2), opaque(4100, 3), opaque(2, 4100)]) {
      await tm.fromPixels(pixels).draw(canvas);
      assertPixels(contentOf(canvas), pixels);
    }
    // On a real GPU with no display, Chromium cannot draw one canvas on another.
    if (!/discrete|integrated/.test(tm.device.kind)) assert.equal(hasRead(tm), backend === "cpu");
  });

  test("draw reads the pixels where the browser would leave the canvas blank", async () => {
    const { prototype } = globalThis.OffscreenCanvasRenderingContext2D;
    const { drawImage } = prototype;
    const [tm, canvas, pixels] = [await context.open(), new globalThis.OffscreenCanvas(1, 1), opaque(5, 3)];
    prototype.drawImage = () => {};
    try {
      await tm.fromPixels(pixels).draw(canvas);
      assertPixels(contentOf(canvas), pixels);
      assert.ok(hasRead(tm));
    } finally {
      prototype.drawImage = drawImage;
      tm.close();
    }
  });

  test("draw keeps alpha, replaces the last picture, and refuses another kind of context", async () => {
    const { tm } = context;
    const [first, second] = [new globalThis.OffscreenCanvas(1, 1), newCanvas()];
    const glass = { width: 2, height: 1, data: Uint8Array.of(255, 0, 255, 51, 0, 0, 0, 0) };
    await tm.ones(1, 2).draw(first);
    await Promise.all([tm.fromPixels(glass, { channels: "rgba" }).draw(first), tm.matrix([[0.2, NaN]]).draw(second)]);
    assertPixels(contentOf(first), glass);
    assertPixels(contentOf(second), { ...glass, data: [51, 51, 51, 255, 0, 0, 0, 0] });
    const taken = newCanvas();
    taken.getContext("bitmaprenderer");
    await assert.rejects(tm.ones(1, 1).draw(taken), failure("argument", /other than 2d/));
  });
});
