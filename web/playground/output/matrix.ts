import { button, html } from "../dom.js";
import { limits, widthOf, type MatrixOutput } from "./protocol.js";
import { Card } from "./card.js";
import { matrixFormats } from "./download.js";
import { HeatmapView } from "./heatmap.js";
import { MatrixPlotView } from "./matrix-plot.js";
import { TableView } from "./table.js";
import type { View } from "./view.js";
import { WarningView } from "./warning.js";

type Way = NonNullable<MatrixOutput["as"]>;

const ways: Record<Way, { label: string; create(): View<MatrixOutput> }> = {
  table: { label: "Table", create: () => new TableView() },
  heatmap: { label: "Heat map", create: () => new HeatmapView(false) },
  image: { label: "Image", create: () => new HeatmapView(true) },
  plot: { label: "Plot", create: () => new MatrixPlotView() },
};

/** Shows a matrix in the way that suits it, and lets the visitor choose another. */
export class MatrixCard implements View<MatrixOutput> {
  readonly element: HTMLElement;
  readonly #card: Card;
  readonly #warning = new WarningView();
  readonly #tabs = new Map<Way, HTMLButtonElement>();
  #matrix: MatrixOutput | undefined;
  #chosen: Way | undefined;
  #shown: { way: Way; view: View<MatrixOutput> } | undefined;

  constructor(title: string) {
    this.#card = new Card(title, "matrix");
    this.element = this.#card.element;
    this.#card.body.before(this.#warning.element);
    for (const way of Object.keys(ways) as Way[]) {
      const choose = () => {
        this.#chosen = way;
        if (this.#matrix) this.update(this.#matrix);
      };
      this.#tabs.set(way, button(ways[way].label, choose));
    }
    this.#card.tools.prepend(html("div", { className: "tabs", role: "group", ariaLabel: "View" }, ...this.#tabs.values()));
  }

  update(matrix: MatrixOutput): void {
    this.#matrix = matrix;
    const offered = waysFor(matrix);
    const way = [this.#chosen, matrix.as, naturalWay(matrix)].find((wanted) => wanted && offered.includes(wanted)) ?? "table";
    for (const [other, tab] of this.#tabs) Object.assign(tab, { hidden: !offered.includes(other), ariaPressed: String(other === way) });
    if (this.#shown?.way !== way) {
      this.#shown = { way, view: ways[way].create() };
      this.#card.body.replaceChildren(this.#shown.view.element);
    }
    this.#warning.update(matrix.warning);
    this.#shown.view.update(matrix);
    const magnitudes = widthOf(matrix) === 2 && way !== "table" ? ", magnitudes" : "";
    this.#card.detail.textContent = describe(matrix) + magnitudes;
    this.#card.offer(matrixFormats(matrix, way === "image"));
  }
}

function describe({ rows, cols, members, type }: MatrixOutput): string {
  if (members === undefined) return `${rows}×${cols} ${type}`;
  return members === 0 ? `empty batch, ${type}` : `batch of ${members}, ${rows / members}×${cols} ${type}`;
}

function waysFor({ rows, cols, as }: MatrixOutput): Way[] {
  if (rows * cols === 0) return ["table"];
  const offered: Way[] = ["table", "heatmap"];
  if (as === "image") offered.push("image");
  if (as === "plot" || rows === 1 || cols <= limits.series) offered.push("plot");
  return offered;
}

function naturalWay({ rows, cols, header }: MatrixOutput): Way {
  if (header || (rows <= 12 && cols <= 12)) return "table";
  return rows === 1 || cols === 1 ? "plot" : "heatmap";
}
