// Draws a matrix on a canvas. The canvas has a 2d context on every back end, so a page can draw over the picture.
import { TilematError, badArgument } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { checkCanvasSize, checkImage, pack, type PixelOptions } from "./pixels.js";

/** The side of a texture that every WebGPU device has. */
const tileSide = 4096;
/** A copy to a texture wants rows of a multiple of 256 bytes. */
const rowAlignment = 64;

/** For each device, the canvas whose texture carries pixels to the page's own. */
const carriers = new WeakMap<GPUDevice, GPUCanvasContext | null>();

/** @internal */
export async function draw(image: Matrix, target: unknown, options: PixelOptions | undefined): Promise<void> {
  const range = checkImage("draw", image, options);
  const { rows: height, cols: width, device: tm } = image;
  checkCanvasSize("draw", width, height);
  if (!("getContext" in Object(target))) throw badArgument("draw", "a canvas", target);
  const canvas = target as OffscreenCanvas;
  const context = canvas.getContext("2d");
  if (!context) throw new TilematError("argument", "draw: the canvas has a context other than 2d: a renderer of your own can use gpuBuffer()");
  const signal = options?.signal;
  signal?.throwIfAborted();
  // Setting the size also clears the canvas, and resets the transform and the like.
  const prepare = () => Object.assign(canvas, { width, height });

  const carrier = tm.gpuDevice && carrierOf(tm.gpuDevice);
  if (carrier) {
    return tm.scope(() => {
      const words = pack(image, range, true).pad(0, 0, 0, -width & (rowAlignment - 1));
      const place = words.gpuBuffer();
      prepare();
      copyTiles(tm.gpuDevice as GPUDevice, place, carrier, context);
      // Waiting reports what the GPU finds later, and keeps a loop from running ahead of it.
      return words.wait({ signal });
    });
  }
  const words = await tm.scope(() => pack(image, range, false).data({ signal }));
  const pixels = context.createImageData(width, height);
  pixels.data.set(new Uint8Array(words.buffer));
  prepare();
  context.putImageData(pixels, 0, 0);
}

/** Returns nothing where WebGPU has no canvases, as in Node, or where they cannot be drawn on others. */
function carrierOf(device: GPUDevice): GPUCanvasContext | null {
  if (!carriers.has(device)) {
    const carrier = typeof OffscreenCanvas === "undefined" ? null : new OffscreenCanvas(1, 1).getContext("webgpu");
    carrier?.configure({ device, format: "rgba8unorm", alphaMode: "premultiplied", usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT });
    carriers.set(device, carrier && carriesPixels(device, carrier) ? carrier : null);
  }
  return carriers.get(device) ?? null;
}

/** Tries one white pixel. Some browsers, such as Firefox on Linux, draw a blank and report nothing. */
function carriesPixels(device: GPUDevice, carrier: GPUCanvasContext): boolean {
  device.queue.writeTexture({ texture: carrier.getCurrentTexture() }, Int32Array.of(-1), {}, [1, 1]);
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context?.drawImage(carrier.canvas, 0, 0);
  return context?.getImageData(0, 0, 1, 1).data[0] === 255;
}

/** Fills a canvas from packed pixels, without their leaving the GPU. */
function copyTiles(
  device: GPUDevice,
  { buffer, offset, rowStride }: ReturnType<Matrix["gpuBuffer"]>,
  carrier: GPUCanvasContext,
  context: OffscreenCanvasRenderingContext2D,
): void {
  for (let y = 0; y < context.canvas.height; y += tileSide) {
    for (let x = 0; x < context.canvas.width; x += tileSide) {
      const size = { width: Math.min(tileSide, context.canvas.width - x), height: Math.min(tileSide, context.canvas.height - y) };
      Object.assign(carrier.canvas, size);
      const encoder = device.createCommandEncoder();
      const source = { buffer, offset: 4 * (offset + y * rowStride + x), bytesPerRow: 4 * rowStride };
      encoder.copyBufferToTexture(source, { texture: carrier.getCurrentTexture() }, size);
      device.queue.submit([encoder.finish()]);
      context.drawImage(carrier.canvas, x, y);
    }
  }
}
