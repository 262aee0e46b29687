import { html } from "../dom.js";
import type { MatrixOutput } from "./protocol.js";
import { formatElement } from "./format.js";
import type { View } from "./view.js";

const windowRows = 50;
const windowCols = 20;

/** Shows a matrix as a table: a large one through a window, whose corner can be moved. */
export class TableView implements View<MatrixOutput> {
  readonly #table = html("table");
  readonly #firstRow = this.#cornerField();
  readonly #firstCol = this.#cornerField();
  readonly #corner = html(
    "div",
    { className: "caption" },
    html("label", {}, `Up to ${windowRows} rows from `, this.#firstRow),
    html("label", {}, `and ${windowCols} columns from `, this.#firstCol),
  );
  readonly element = html("div", {}, html("div", { className: "scroller", tabIndex: 0 }, this.#table), this.#corner);
  #matrix: MatrixOutput | undefined;

  #cornerField(): HTMLInputElement {
    const oninput = () => {
      if (this.#matrix) this.update(this.#matrix);
    };
    return html("input", { type: "number", min: "0", value: "0", oninput });
  }

  update(matrix: MatrixOutput): void {
    this.#matrix = matrix;
    this.#corner.hidden = matrix.rows <= windowRows && matrix.cols <= windowCols;
    const rows = indices(this.#firstRow, windowRows, matrix.rows);
    const cols = indices(this.#firstCol, windowCols, matrix.cols);
    const heading = (scope: string, names: string[] | undefined, at: number) => html("th", { scope }, names?.[at] ?? String(at));
    const cell = (i: number, j: number) => html("td", {}, formatElement(matrix, i, j, 6));
    this.#table.replaceChildren(
      html("thead", {}, html("tr", {}, html("th"), ...cols.map((j) => heading("col", matrix.header, j)))),
      html("tbody", {}, ...rows.map((i) => html("tr", {}, heading("row", matrix.rowNames, i), ...cols.map((j) => cell(i, j))))),
    );
  }
}

function indices(field: HTMLInputElement, count: number, size: number): number[] {
  field.max = String(size - 1);
  const first = Math.max(0, Math.min(Math.floor(field.valueAsNumber) || 0, size - 1));
  return Array.from({ length: Math.min(count, size - first) }, (_, k) => first + k);
}
