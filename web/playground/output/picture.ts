// Paints a matrix as pixels. Where there are fewer pixels than elements, each stands for a block of them.
import { html } from "../dom.js";
import { ColourScale, type Colour } from "./colours.js";
import { realValues } from "./elements.js";
import { widthOf, type MatrixOutput, type Numbers } from "./protocol.js";

/** The longest side of a canvas that every browser draws. */
const canvasPixels = 16384;

/** A rectangle of elements. */
export interface Region {
  top: number;
  left: number;
  rows: number;
  cols: number;
}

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
    const blocks = { rowEdges: edges(region.top, region.rows, height), colEdges: edges(region.left, region.cols, width), width, height };
    const shown = !this.#image && width * height < region.rows * region.cols ? this.#extremes(blocks) : undefined;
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

  /** Reports whether a value that is not finite should show in place of another. The rarer kind does, so that a common one cannot hide it. */
  #outranks(value: number, other: number): boolean {
    return Number.isFinite(other) || this.scale.countLike(value) < this.scale.countLike(other);
  }

  /**
   * Returns the index of the element that stands for each block: one that is not finite, or else the least
   * or the greatest, whichever differs more from the blocks around. So both a spike and a dip stay visible.
   */
  #extremes({ rowEdges, colEdges, width, height }: Blocks): Int32Array {
    const [values, cols] = [this.#values, this.cols];
    const [least, greatest] = [new Int32Array(width * height), new Int32Array(width * height)];
    const middles = new Float64Array(width * height);
    for (let y = 0, block = 0; y < height; y++) {
      for (let x = 0; x < width; x++, block++) {
        const left = colEdges[x] ?? 0, right = colEdges[x + 1] ?? 0, bottom = rowEdges[y + 1] ?? 0;
        let low = Infinity, high = -Infinity, lowAt = 0, highAt = 0, nonFinite = 0, nonFiniteAt = -1;
        for (let i = rowEdges[y] ?? 0; i < bottom; i++) {
          for (let at = i * cols + left; at < i * cols + right; at++) {
            const value = values[at] ?? NaN;
            if (Number.isFinite(value)) {
              if (value < low) lowAt = at;
              if (value > high) highAt = at;
              low = Math.min(low, value);
              high = Math.max(high, value);
            } else if (this.#outranks(value, nonFinite)) {
              nonFinite = value;
              nonFiniteAt = at;
            }
          }
        }
        least[block] = nonFiniteAt < 0 ? lowAt : nonFiniteAt;
        greatest[block] = nonFiniteAt < 0 ? highAt : nonFiniteAt;
        middles[block] = low / 2 + high / 2;
      }
    }
    return greatest.map((highAt, block) => (isBelowNeighbours(middles, block, width) ? (least[block] ?? 0) : highAt));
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
          if (!Number.isFinite(value) && this.#outranks(value, nonFinite)) nonFinite = value;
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

/** A region cut into blocks. Block (x, y) starts at rowEdges[y] and colEdges[x], and ends where the next starts. */
interface Blocks {
  rowEdges: Int32Array;
  colEdges: Int32Array;
  width: number;
  height: number;
}

function edges(first: number, size: number, blocks: number): Int32Array {
  return new Int32Array(blocks + 1).map((_, k) => first + Math.round((k * size) / blocks));
}

/** Reports whether an entry of a grid is below the mean of those around it that are not NaN. */
function isBelowNeighbours(grid: Float64Array, at: number, width: number): boolean {
  const x = at % width;
  let excess = 0;
  for (let row = at - x - width; row <= at - x + width; row += width) {
    for (let col = Math.max(x - 1, 0); col <= Math.min(x + 1, width - 1); col++) excess += (grid[row + col] ?? NaN) - (grid[at] ?? NaN) || 0;
  }
  return excess > 0;
}

function setPixel(pixels: Uint8ClampedArray, pixel: number, colour: Colour, opacity = 1): void {
  pixels[4 * pixel] = colour[0];
  pixels[4 * pixel + 1] = colour[1];
  pixels[4 * pixel + 2] = colour[2];
  pixels[4 * pixel + 3] = 255 * opacity;
}
