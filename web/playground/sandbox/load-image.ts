// Decodes a picture, shrinks it if asked to, and makes a matrix of its pixels.
import type { FromPixelsOptions, Matrix, Tilemat } from "tilemat";
import { warnOfUnknown } from "../../src/options.js";
import type { LoadOptions } from "./api.js";

/** The weights of red, green, blue and alpha. Those of brightness are ITU-R BT.709's. */
const weightsOf = new Map<string | undefined, [number, number, number, number]>([
  [undefined, [0.2126, 0.7152, 0.0722, 0]],
  ["red", [1, 0, 0, 0]],
  ["green", [0, 1, 0, 0]],
  ["blue", [0, 0, 1, 0]],
  ["alpha", [0, 0, 0, 1]],
]);

const maxPixels = 2 ** 26;

export async function loadImage(tm: Tilemat, file: File, options: LoadOptions): Promise<{ matrix: Matrix; notes: string[] }> {
  const { channel, channels, maxSide = Infinity, type = "float32" } = warnOfUnknown("load", options, ["channel", "channels", "maxSide", "type"]);
  const weights = weightsOf.get(channel);
  if (!weights) throw new TypeError("channel must be red, green, blue or alpha; for colour, pass { channels: \"rgb\" }");
  if (channel && channels) throw new TypeError("pass channel or channels, not both");
  if (maxSide !== Infinity && !(Number.isInteger(maxSide) && maxSide >= 1)) throw new RangeError("maxSide must be a whole number of pixels, from 1");

  const original = await createImageBitmap(file).catch((cause: unknown) => {
    throw new Error("it is not an image that this browser can decode", { cause });
  });
  const fullSize = `${original.width}×${original.height}`;
  const image = await shrink(original, maxSide);
  const notes = image === original ? [] : [`shrank the picture from ${fullSize} to ${image.width}×${image.height} pixels`];
  // Without an alpha channel, what is transparent is seen as paper, not as black.
  const pixels = takePixels(image, !channel && channels !== "rgba");
  if (channels) return { matrix: tm.fromPixels(pixels, { channels, type } as FromPixelsOptions), notes };

  const { data, width, height } = pixels;
  const [red, green, blue, alpha] = weights;
  const byte = (at: number) => data[at] ?? 0;
  const level = (at: number) => (red * byte(at) + green * byte(at + 1) + blue * byte(at + 2) + alpha * byte(at + 3)) / 255;
  return { matrix: tm.generate(height, width, (i, j) => level(4 * (i * width + j)), { type }), notes };
}

/**
 * Returns the image with no side longer than maxSide, and closes it if that is another. It halves the size step by
 * step, as some browsers blend only neighbouring pixels, and would skip most of them in one large step.
 */
async function shrink(image: ImageBitmap, maxSide: number): Promise<ImageBitmap> {
  const scale = Math.min(maxSide / Math.max(image.width, image.height), 1);
  const scaled = (side: number) => Math.max(Math.round(side * scale), 1);
  const [width, height] = [scaled(image.width), scaled(image.height)];
  while (image.width > width || image.height > height) {
    const larger = image;
    image = await createImageBitmap(larger, {
      resizeWidth: Math.max(Math.ceil(larger.width / 2), width),
      resizeHeight: Math.max(Math.ceil(larger.height / 2), height),
      resizeQuality: "high",
    });
    larger.close();
  }
  return image;
}

/** Returns the pixels of an image, and closes it. */
function takePixels(image: ImageBitmap, onWhite: boolean): ImageData {
  const { width, height } = image;
  try {
    const context = width * height <= maxPixels && new OffscreenCanvas(width, height).getContext("2d");
    if (!context) throw new RangeError(`an image of ${width}×${height} pixels is too large: { maxSide: 4096 } shrinks it`);
    if (onWhite) {
      context.fillStyle = "white";
      context.fillRect(0, 0, width, height);
    }
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, width, height);
  } finally {
    image.close();
  }
}
