import { html } from "../dom.js";
import type { MatrixOutput } from "./protocol.js";
import { ColourScale } from "./colours.js";
import { formatElement, formatNumber, realValues } from "./format.js";
import type { View } from "./view.js";

/** The most pixels along a side on the screen. A larger matrix is sampled. */
const screenPixels = 1024;

const moves: Record<string, [number, number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Draws a matrix on a canvas, an element to a pixel up to a size, and returns the scale that it took. */
export function paint(canvas: HTMLCanvasElement, matrix: MatrixOutput, image: boolean, maxPixels: number): ColourScale {
  const { rows, cols } = matrix;
  const values = realValues(matrix);
  const scale = new ColourScale(values, matrix.range, image);
  const pixels = new ImageData(Math.min(cols, maxPixels), Math.min(rows, maxPixels));
  const { width, height, data } = pixels;
  for (let y = 0, at = 0; y < height; y++) {
    const rowStart = Math.floor((y * rows) / height) * cols;
    for (let x = 0; x < width; x++, at += 4) {
      const colour = scale.colourOf(values[rowStart + Math.floor((x * cols) / width)] ?? NaN);
      data[at] = colour[0];
      data[at + 1] = colour[1];
      data[at + 2] = colour[2];
      data[at + 3] = 255;
    }
  }
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return scale;
}

/** Shows a matrix in colour or as a grey image, with the value under the pointer or the arrow keys' cursor. */
export class HeatmapView implements View<MatrixOutput> {
  readonly #canvas = html("canvas", { tabIndex: 0, role: "img" });
  readonly #marker = html("div", { className: "marker", hidden: true });
  readonly #picture = html("div", { className: "picture" }, this.#canvas, this.#marker);
  readonly #bar = html("div", { className: "bar" });
  readonly #ticks = html("div", { className: "ticks" });
  readonly #readout = html("div", { className: "caption readout", ariaLive: "polite" });
  readonly element = html("div", {}, html("div", { className: "heatmap" }, this.#picture, this.#bar, this.#ticks), this.#readout);
  readonly #image: boolean;
  #matrix: MatrixOutput | undefined;
  #cursor: [number, number] | undefined;

  constructor(image: boolean) {
    this.#image = image;
    this.#picture.classList.toggle("smooth", image);
    this.#canvas.onpointermove = this.#canvas.onpointerdown = ({ offsetX, offsetY }) => {
      const { rows = 0, cols = 0 } = this.#matrix ?? {};
      this.#point([(offsetY / this.#canvas.clientHeight) * rows, (offsetX / this.#canvas.clientWidth) * cols]);
    };
    this.#canvas.onmouseleave = this.#canvas.onblur = () => {
      this.#point(undefined);
    };
    this.#canvas.onkeydown = (event) => {
      const move = moves[event.key];
      if (!move) return;
      event.preventDefault();
      this.#point(this.#cursor ? [this.#cursor[0] + move[0], this.#cursor[1] + move[1]] : [0, 0]);
    };
  }

  update(matrix: MatrixOutput): void {
    this.#matrix = matrix;
    const { low, high, gradient } = paint(this.#canvas, matrix, this.#image, screenPixels);
    this.#canvas.ariaLabel = `${matrix.rows}×${matrix.cols} values. The arrow keys read them.`;
    this.#picture.style.setProperty("--aspect", String(Math.min(Math.max(matrix.cols / matrix.rows, 1 / 3), 6)));
    this.#bar.style.background = gradient;
    this.#ticks.replaceChildren(...[high, low / 2 + high / 2, low].map((value) => html("span", {}, formatNumber(value, 3))));
    this.#point(this.#cursor);
  }

  #point(cursor: [number, number] | undefined): void {
    const matrix = this.#matrix;
    this.#cursor = undefined;
    this.#marker.hidden = !cursor;
    this.#readout.textContent = "";
    if (!cursor || !matrix) return;
    const { rows, cols, header, rowNames } = matrix;
    const within = (place: number, size: number) => Math.min(Math.max(Math.floor(place), 0), size - 1);
    const [i, j] = (this.#cursor = [within(cursor[0], rows), within(cursor[1], cols)]);
    this.#readout.textContent = `[${rowNames?.[i] ?? i}, ${header?.[j] ?? j}] = ${formatElement(matrix, i, j, 7)}`;
    const percent = (part: number, size: number) => `${(100 * part) / size}%`;
    Object.assign(this.#marker.style, { top: percent(i, rows), left: percent(j, cols), height: percent(1, rows), width: percent(1, cols) });
  }
}
