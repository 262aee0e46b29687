// Turns pictures into matrices, and matrices into pixels.
import { allocate, bytesOf, typeOption } from "./elements.js";
import { TilematError, badArgument, indexOfChoice, messageOf } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { readOptions } from "./options.js";
import type { Tilemat } from "./tilemat.js";
import type { TypeOptions, WaitOptions } from "./types.js";

/** An instance of a browser's class, if the program's type libraries declare it. */
export type Declared<Name extends string, Otherwise = never> = Name extends unknown
  ? typeof globalThis extends Record<Name, { prototype: infer Instance }>
    ? Instance
    : Otherwise
  : never;

/** Rows of pixels from the top, each as four bytes: red, green, blue and alpha. An ImageData is one. */
export interface Pixels<Data = Uint8ClampedArray | Uint8Array> {
  readonly data: Data;
  readonly width: number;
  readonly height: number;
}

/** What {@link Tilemat.fromPixels} takes. */
export type PixelSource =
  | Pixels
  | Declared<"ImageData" | "ImageBitmap" | "HTMLImageElement" | "HTMLCanvasElement" | "OffscreenCanvas" | "HTMLVideoElement" | "VideoFrame">;

/** The element types that hold pixels. */
export type PixelType = "float32" | "float64" | "float16" | "int32";

/** Options of {@link Tilemat.fromPixels}. */
export interface FromPixelsOptions<T extends PixelType = PixelType> extends TypeOptions<T> {
  /** "rgb", the default, and "rgba" give a batch with a member for each channel. "gray" gives one matrix of brightness. */
  channels?: "gray" | "rgb" | "rgba" | undefined;
}

/** Options of {@link Matrix.toPixels} and {@link Matrix.draw}. */
export interface PixelOptions extends WaitOptions {
  /** The values of no light and of full light, beyond which values are clipped: by default [0, 1], and [0, 255] for int32. */
  range?: readonly [low: number, high: number] | undefined;
}

/** Browsers leave a larger canvas blank, and report nothing. */
const maxCanvasSide = 32767;
const maxCanvasPixels = 2 ** 28;

/** The shares of red, green and blue in brightness, from ITU-R BT.709. Whole numbers keep white at exactly 1. */
const [redShare, greenShare, blueShare, allShares] = [2126, 7152, 722, 10000];

/** @internal */
export function fromPixels(tm: Tilemat, source: PixelSource, options: FromPixelsOptions | undefined): Matrix {
  const type = typeOption("fromPixels", options, ["type", "channels"]) ?? "float32";
  indexOfChoice("fromPixels", ["float32", "float64", "float16", "int32"], type);
  const channels = options?.channels ?? "rgb";
  indexOfChoice("fromPixels", ["gray", "rgb", "rgba"], channels);
  const { data, width, height } = pixelsOf(source);
  const count = channels === "gray" ? 1 : channels.length;
  const size = width * height;
  const levels = allocate("fromPixels", type, count * size);
  // An Int32Array truncates, so adding a half rounds.
  const [full, rounding] = type === "int32" ? [1, 0.5] : [255, 0];
  const byte = (at: number) => data[at] ?? 0;
  for (let pixel = 0, at = 0; pixel < size; pixel++, at += 4) {
    if (count === 1) levels[pixel] = (redShare * byte(at) + greenShare * byte(at + 1) + blueShare * byte(at + 2)) / (allShares * full) + rounding;
    else for (let channel = 0; channel < count; channel++) levels[channel * size + pixel] = byte(at + channel) / full;
  }
  return tm.scope(() => {
    const stacked = tm.fromData(count * height, width, levels, { type });
    return count === 1 ? stacked : stacked.batched(count);
  });
}

/** Returns the bytes of a picture, at its own size rather than the one it is displayed at. */
function pixelsOf(source: unknown): Pixels {
  const given = Object(source) as Partial<Pixels & VideoFrame & HTMLVideoElement & HTMLImageElement>;
  const width = given.displayWidth ?? given.videoWidth ?? given.naturalWidth ?? given.width ?? NaN;
  const height = given.displayHeight ?? given.videoHeight ?? given.naturalHeight ?? given.height ?? NaN;
  const { data } = given;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 0) || (!data && typeof OffscreenCanvas === "undefined")) {
    throw badArgument("fromPixels", "an ImageData, ImageBitmap, image, canvas, video or VideoFrame (for a file, await createImageBitmap(file))", source);
  }
  if (data) {
    if (data.BYTES_PER_ELEMENT !== 1) throw badArgument("fromPixels", "data of one byte for each channel", data);
    if (data.length === 4 * width * height) return { data: bytesOf(data), width, height };
    throw new TilematError("shape", `fromPixels: ${width}×${height} pixels take ${4 * width * height} bytes, and the data has ${data.length}`);
  }
  // A video knows its size (readyState 1) before it has a frame.
  if (width * height === 0 || given.complete === false || given.readyState === 1) {
    throw new TilematError("argument", "fromPixels: the source has no picture: it is empty, closed or still loading");
  }
  checkCanvasSize("fromPixels", width, height);
  try {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
    context.drawImage(source as CanvasImageSource, 0, 0, width, height);
    return context.getImageData(0, 0, width, height);
  } catch (cause) {
    throw new TilematError("argument", `fromPixels: the browser cannot read the source: ${messageOf(cause)}`, { cause });
  }
}

/** @internal */
export function checkCanvasSize(operation: string, width: number, height: number): void {
  if (Math.max(width, height) > maxCanvasSide || width * height > maxCanvasPixels) {
    throw new TilematError("tooLarge", `${operation}: a canvas cannot hold ${width}×${height} pixels`);
  }
}

/** @internal */
export async function toPixels(image: Matrix, options: PixelOptions | undefined): Promise<Pixels<Uint8ClampedArray<ArrayBuffer>>> {
  const range = checkImage("toPixels", image, options);
  const words = await image.device.scope(() => pack(image, range, false).data({ signal: options?.signal }));
  const data = new Uint8ClampedArray(words.buffer as ArrayBuffer);
  const { cols: width, rows: height } = image;
  return typeof ImageData === "undefined" ? { data, width, height } : new ImageData(data, width, height);
}

type Range = NonNullable<PixelOptions["range"]>;

/** Throws unless a matrix can be a picture, and returns the range of its values. @internal */
export function checkImage(operation: string, { type, count, rows, cols }: Matrix, options: PixelOptions | undefined): Range {
  const range = readOptions(operation, options, ["range", "signal"])?.range ?? [0, type === "int32" ? 255 : 1];
  const given: unknown = range;
  if (!Array.isArray(given) || given.length !== 2 || !given.every(Number.isFinite) || range[0] === range[1]) {
    throw badArgument(operation, "a range of two different finite numbers", range);
  }
  if (type.startsWith("complex")) throw new TilematError("type", `${operation}: a picture is real: take abs().real()`);
  if (![1, 3, 4].includes(count) || rows * cols === 0) {
    throw new TilematError("shape", `${operation}: a picture has pixels, and 1, 3 or 4 channels, not ${count} of ${rows}×${cols}`);
  }
  return range;
}

/**
 * Returns an element for each pixel, whose bytes from the lowest are red, green, blue and alpha.
 * A GPU's canvas wants the colours `premultiplied` by alpha. Call it in a scope.
 * @internal
 */
export function pack(image: Matrix, [low, high]: Range, premultiplied: boolean): Matrix<"int32"> {
  // float32 cannot tell large integers apart.
  const wide = image.type === "float64" || (image.type === "int32" && Math.max(Math.abs(low), Math.abs(high)) > 2 ** 24);
  const values = image.link().convert(wide ? "float64" : "float32");
  const levels = values.sub(low).divScalar(high - low).clip(0, 1).convert("float32").copy();
  const channel = (index: number) => levels.member(index % image.count).link();
  const [red, green, blue] = [channel(0), channel(1), channel(2)];
  const opacity = image.count === 4 ? channel(3) : red.constant(1);
  const alpha = red.add(green).add(blue).add(opacity).isNaN().select(0, opacity).copy().link();
  const byte = (level: Matrix<"float32">) => level.scale(255).round();
  const colour = (level: Matrix<"float32">) => byte((premultiplied ? level.mulElem(alpha) : level).replaceNaN(0));
  // Three bytes are exact in float32. The fourth holds the sign of an int32, so it counts from −128.
  const lower = colour(blue).scale(256).add(colour(green)).scale(256).add(colour(red));
  const upper = byte(alpha).sub(byte(alpha).greater(127).scale(256)).scale(2 ** 24);
  return lower.convert("int32").add(upper.convert("int32")).copy();
}
