import { html } from "../dom.js";
import { readElement, realValues } from "./elements.js";
import { Pager } from "./pager.js";
import { PlotView } from "./plot.js";
import { emptyMatrix, limits, type MatrixOutput } from "./protocol.js";
import type { View } from "./view.js";

/** Plots a single row, or else the columns of a matrix: a page at a time, if they are more than a plot can tell apart. */
export class MatrixPlotView implements View<MatrixOutput> {
  readonly #columns = new Pager("columns", limits.series, this.#draw.bind(this));
  readonly #plot = new PlotView(([series, index]) =>
    readElement(this.#matrix, this.#matrix.rows === 1 ? [0, index] : [index, this.#columns.first + series]),
  );
  readonly element = html("div", {}, this.#plot.element, html("div", { className: "pagers" }, this.#columns.element));
  #matrix = emptyMatrix;

  update(matrix: MatrixOutput): void {
    this.#matrix = matrix;
    this.#columns.resize(matrix.rows === 1 ? 1 : matrix.cols);
    this.#draw();
  }

  #draw(): void {
    const { title, rows, header } = this.#matrix;
    const values = realValues(this.#matrix);
    const [length, cols] = rows === 1 ? [values.length, 1] : [rows, this.#matrix.cols];
    const x = new Float64Array(length).map((_, i) => i);
    const series = this.#columns.indices.map((j) => ({
      name: cols === 1 ? "" : (header?.[j] ?? `column ${j}`),
      as: "line" as const,
      x,
      y: cols === 1 ? values : x.map((i) => values[i * cols + j] ?? NaN),
    }));
    this.#plot.update({ kind: "plot", title, series, xLabel: "", yLabel: "", logX: false, logY: false });
  }
}
