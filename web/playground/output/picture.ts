// Paints a matrix as pixels. Where there are fewer pixels than elements, each stands for a block of them.
import { html } from "../dom.js";
import { cut, extremes, type Blocks, type Region } from "./blocks.js";
import { ColourScale, type Colour } from "./colours.js";
import { realValues } from "./elements.js";
import { widthOf, type MatrixOutput, type Numbers } from "./protocol.js";

/** The longest side of a canvas that every browser draws. */
const canvasPixels = 16384;

/** Returns a canvas with the whole of a heat map or an image, a pixel to an element as far as a canvas allows. */
export function picture(matrix: MatrixOutput, image: boolean): HTMLCanvasElement {
  const [canvas, painter] = [html("canvas"), new Painter(matrix, image)];
  const { rows, cols } = painter;
  painter.paint(canvas, { top: 0, left: 0, rows, cols }, Math.min(cols, canvasPixels), Math.min(rows, canvasPixels));
  return canvas;
}

/** Paints any region of one matrix, always on the same scale. */
export class Painter {
  /** 3 or 4 for an image in colour, whose members are red, green, blue and alpha, and otherwise 1. */
  readonly channels: number;
  readonly rows: number;
  readonly cols: number;
  readonly scale: ColourScale;
  readonly #values: Numbers;
  readonly #image: boolean;

  constructor(matrix: MatrixOutput, image: boolean) {
    const { members = 1, range } = matrix;
    this.channels = image && widthOf(matrix) === 1 && (members === 3 || members === 4) ? members : 1;
    [this.rows, this.cols] = [matrix.rows / this.channels, matrix.cols];
    this.#values = realValues(matrix);
    this.#image = image;
    this.scale = new ColourScale(this.#values, range ?? (this.channels > 1 ? [0, 1] : undefined), image);
  }

  /**
   * Paints a region on so many pixels, which are no more than its elements. For a heat
   * map that is reduced, it returns the index of the element that each pixel shows.
   */
  paint(canvas: HTMLCanvasElement, region: Region, width: number, height: number): Int32Array | undefined {
    const pixels = new ImageData(width, height);
    const blocks = cut(region, width, height);
    const shown = !this.#image && width * height < region.rows * region.cols ? extremes(this.#values, this.cols, blocks, this.scale) : undefined;
    for (let y = 0, pixel = 0; y < height; y++) {
      for (let x = 0; x < width; x++, pixel++) {
        if (this.#image) {
          this.#average(blocks, x, y, pixels.data);
        } else {
          const at = shown?.[pixel] ?? (region.top + y) * this.cols + region.left + x;
          setPixel(pixels.data, pixel, this.scale.colourOf(this.#values[at] ?? NaN));
        }
      }
    }
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
    return shown;
  }

  /** Paints a pixel of an image as the mean of its block, unless that holds a value that is not finite. */
  #average({ rowEdges, colEdges, width }: Blocks, x: number, y: number, pixels: Uint8ClampedArray): void {
    const { scale, channels, cols } = this;
    const values = this.#values;
    // A grey image takes all three colours from its one channel.
    const stride = channels > 1 ? this.rows * cols : 0;
    const left = colEdges[x] ?? 0, right = colEdges[x + 1] ?? 0, top = rowEdges[y] ?? 0, bottom = rowEdges[y + 1] ?? 0;
    let red = 0, green = 0, blue = 0, alpha = 0, nonFinite = 0;
    for (let i = top; i < bottom; i++) {
      for (let at = i * cols + left; at < i * cols + right; at++) {
        for (let channel = 0; channel < channels; channel++) {
          const value = values[at + channel * stride] ?? NaN;
          if (!Number.isFinite(value) && scale.outranks(value, nonFinite)) nonFinite = value;
        }
        // What is transparent must not tint its block.
        const weight = channels === 4 ? scale.levelOf(values[at + 3 * stride] ?? 0) : 1;
        red += weight * scale.levelOf(values[at] ?? 0);
        green += weight * scale.levelOf(values[at + stride] ?? 0);
        blue += weight * scale.levelOf(values[at + 2 * stride] ?? 0);
        alpha += weight;
      }
    }
    const pixel = y * width + x;
    if (nonFinite !== 0) setPixel(pixels, pixel, scale.colourOf(nonFinite));
    else setPixel(pixels, pixel, [(255 * red) / alpha, (255 * green) / alpha, (255 * blue) / alpha], alpha / ((bottom - top) * (right - left)));
  }
}

function setPixel(pixels: Uint8ClampedArray, pixel: number, colour: Colour, opacity = 1): void {
  pixels[4 * pixel] = colour[0];
  pixels[4 * pixel + 1] = colour[1];
  pixels[4 * pixel + 2] = colour[2];
  pixels[4 * pixel + 3] = 255 * opacity;
}
