import { html } from "../dom.js";
import { columnName, elementAt, readElement, rowName } from "./elements.js";
import { digitsToTellApart, formatParts } from "./format.js";
import { Pager } from "./pager.js";
import { emptyMatrix, widthOf, type MatrixOutput } from "./protocol.js";
import { Readout, type Place } from "./readout.js";
import type { View } from "./view.js";

/** A column's digits are chosen from so many rows around the page. Sorting more would slow down an animation. */
const maxComparedRows = 10_000;

/** Shows a matrix as a table: a large one a page at a time. */
export class TableView implements View<MatrixOutput> {
  readonly #head = html("thead");
  readonly #body = html("tbody");
  readonly #scroller = html(
    "div",
    { className: "scroller", role: "group", ariaLabel: "A table. The arrow keys read its exact values." },
    html("table", {}, this.#head, this.#body),
  );
  readonly #rows = new Pager("rows", 50, this.#draw.bind(this));
  readonly #cols = new Pager("columns", 20, this.#draw.bind(this));
  readonly #readout = new Readout(this.#scroller, {
    size: () => [this.#matrix.rows, this.#matrix.cols],
    start: () => [this.#rows.first, this.#cols.first],
    placeAt: ({ target }) => this.#placeOf(target),
    read: (place) => readElement(this.#matrix, place),
    mark: (place) => {
      this.#body.querySelector(".marked")?.classList.remove("marked");
      if (place) this.#cellAt(place)?.classList.add("marked");
    },
    reveal: (place) => {
      this.#reveal(place);
    },
  });
  readonly element = html("div", {}, this.#scroller, this.#readout.element, html("div", { className: "pagers" }, this.#rows.element, this.#cols.element));
  #matrix = emptyMatrix;

  update(matrix: MatrixOutput): void {
    this.#matrix = matrix;
    this.#rows.resize(matrix.rows);
    this.#cols.resize(matrix.cols);
    this.#draw();
  }

  #draw(): void {
    const matrix = this.#matrix;
    const [rows, cols] = [this.#rows.indices, this.#cols.indices];
    const columns = cols.map((j) => formatColumn(matrix, rows, j));
    const heading = (scope: string, name: string) => html("th", { scope, title: name }, html("span", {}, name));
    const row = (i: number, k: number) => html("tr", {}, heading("row", rowName(matrix, i)), ...columns.map((texts) => html("td", {}, texts[k] ?? "")));
    this.#head.replaceChildren(html("tr", {}, html("td"), ...cols.map((j) => heading("col", columnName(matrix, j)))));
    this.#body.replaceChildren(...rows.map(row));
    this.#readout.refresh();
  }

  #placeOf(target: EventTarget | null): Place | undefined {
    if (!(target instanceof HTMLTableCellElement) || !target.matches("tbody td")) return undefined;
    const { sectionRowIndex } = target.parentElement as HTMLTableRowElement;
    return [this.#rows.first + sectionRowIndex, this.#cols.first + target.cellIndex - 1];
  }

  #cellAt([i, j]: Place): HTMLElement | undefined {
    return this.#body.rows[i - this.#rows.first]?.querySelectorAll("td")[j - this.#cols.first];
  }

  #reveal(place: Place): void {
    const moved = [this.#rows.include(place[0]), this.#cols.include(place[1])];
    if (moved.includes(true)) this.#draw();
    // The headings stay in place, and must not cover the cell.
    const { width = 0, height = 0 } = this.#head.querySelector("td")?.getBoundingClientRect() ?? {};
    this.#scroller.style.scrollPadding = `${height}px 0 0 ${width}px`;
    this.#cellAt(place)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/** Returns some rows of a column as text, with digits enough to tell them from each other and from those on other pages. */
function formatColumn(matrix: MatrixOutput, rows: number[], j: number): string[] {
  const { data, cols } = matrix;
  const width = widthOf(matrix);
  const count = Math.min(matrix.rows, maxComparedRows);
  const first = Math.min(Math.max((rows[0] ?? 0) - maxComparedRows / 2, 0), matrix.rows - count);
  const digitsOf = (_: unknown, part: number) => {
    const values = data instanceof Float32Array ? new Float32Array(count) : new Float64Array(count);
    for (let k = 0; k < count; k++) values[k] = data[((first + k) * cols + j) * width + part] ?? NaN;
    return digitsToTellApart(values);
  };
  const digits = Math.max(...Array.from({ length: width }, digitsOf));
  return rows.map((i) => formatParts(elementAt(matrix, i, j), digits));
}
