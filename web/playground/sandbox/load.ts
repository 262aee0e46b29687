// Reads the visitor's files as matrices.
import type { Matrix, Tilemat } from "tilemat";
import type { LoadOptions } from "./api.js";
import { namesFromFile } from "./outputs.js";

/** The weights of red, green, blue and alpha. Those of brightness are ITU-R BT.709's. */
const channels = new Map([
  [undefined, [0.2126, 0.7152, 0.0722, 0]],
  ["red", [1, 0, 0, 0]],
  ["green", [0, 1, 0, 0]],
  ["blue", [0, 0, 1, 0]],
  ["alpha", [0, 0, 0, 1]],
]);

const maxPixels = 2 ** 26;

/** Returns the file that a program names. */
export function findFile(files: readonly File[], file: string | File): File {
  const found = file instanceof Blob ? file : files.find(({ name }) => name === file);
  if (found) return found;
  const names = files.map(({ name }) => JSON.stringify(name)).join(", ");
  throw new Error(`load: there is no file ${JSON.stringify(file)}: ${names ? `the page has ${names}` : "drop it on the page first"}`);
}

/** Reads a file, and tells `note` what was inferred about it. */
export async function loadMatrix(tm: Tilemat, file: File, options: LoadOptions, note: (text: string) => void): Promise<Matrix> {
  if (file.type.startsWith("image/")) return loadImage(tm, file, options);
  const { matrix, header, rowNames, notes } = await tm.io.read(file, options);
  for (const text of notes) note(text);
  namesFromFile.set(matrix, { header, rowNames });
  return matrix;
}

async function loadImage(tm: Tilemat, file: File, { channel, type = "float32" }: LoadOptions): Promise<Matrix> {
  const weights = channels.get(channel);
  if (!weights) throw new TypeError("load: channel must be red, green, blue or alpha");
  const image = await createImageBitmap(file).catch((cause: unknown) => {
    throw new Error(`load: ${file.name} is not an image that this browser can decode`, { cause });
  });
  const { width, height } = image;
  const context = width * height <= maxPixels && new OffscreenCanvas(width, height).getContext("2d");
  if (!context) throw new RangeError(`load: an image of ${width}×${height} pixels is too large`);
  if (!channel) {
    // What is transparent is seen as paper, not as black.
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
  }
  context.drawImage(image, 0, 0);
  image.close();
  const { data } = context.getImageData(0, 0, width, height);
  const level = (i: number, j: number) => weights.reduce((sum, weight, c) => sum + weight * (data[4 * (i * width + j) + c] ?? 0), 0) / 255;
  return tm.generate(height, width, level, { type });
}
