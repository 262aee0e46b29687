import { html, say } from "../dom.js";
import { ColourBar } from "./colour-bar.js";
import { columnName, elementAt, readElement } from "./elements.js";
import { formatParts } from "./format.js";
import { Painter } from "./picture.js";
import { emptyMatrix, type MatrixOutput } from "./protocol.js";
import { Readout, type Place, type Reading } from "./readout.js";
import type { View } from "./view.js";
import { Zoom } from "./zoom.js";

/** Shows a matrix as a heat map or an image, which can be zoomed and read. */
export class HeatmapView implements View<MatrixOutput> {
  readonly #canvas = html("canvas", { role: "img" });
  readonly #marker = html("div", { className: "marker", hidden: true });
  readonly #picture = html("div", { className: "picture" }, this.#canvas, this.#marker);
  readonly #colourBar = new ColourBar();
  readonly #note = html("p", { className: "note", hidden: true });
  readonly #readout: Readout = new Readout(this.#canvas, {
    size: () => [this.#painter.rows, this.#painter.cols],
    start: () => [this.#zoom.region.top, this.#zoom.region.left],
    placeAt: (event) => this.#placeAt(event),
    read: (place) => this.#read(place),
    mark: (place) => {
      this.#mark(place);
    },
    reveal: (place) => {
      this.#zoom.include(place);
    },
  });
  readonly #zoom: Zoom = new Zoom(this.#canvas, () => this.#readout.place, this.#drawIfMoved.bind(this));
  readonly element = html(
    "div",
    {},
    html("div", { className: "heatmap" }, this.#picture, this.#colourBar.element, this.#zoom.element),
    this.#readout.element,
    this.#colourBar.key,
    this.#note,
  );
  readonly #image: boolean;
  #matrix = emptyMatrix;
  #painter = new Painter(emptyMatrix, false);
  /** The region and the size of the canvas as last painted. */
  #painted = "";
  /** In a reduced heat map, the index of the element that each pixel shows. */
  #shown: Int32Array | undefined;

  constructor(image: boolean) {
    this.#image = image;
    this.#picture.classList.toggle("image", image);
    new ResizeObserver(this.#drawIfMoved.bind(this)).observe(this.#canvas);
  }

  update(matrix: MatrixOutput): void {
    this.#matrix = matrix;
    const { rows, cols } = (this.#painter = new Painter(matrix, this.#image));
    const aspect = Math.min(Math.max(cols / rows, 1 / 3), 6);
    this.#picture.style.setProperty("--aspect", String(aspect));
    this.#canvas.ariaLabel = `${rows}×${cols} values. The arrow keys read them, and + and − zoom.`;
    this.#zoom.fit(rows, cols, aspect);
    this.#colourBar.update(this.#painter, matrix.data instanceof Float32Array);
    this.#painted = "";
    this.#drawIfMoved();
  }

  #drawIfMoved(): void {
    const { region, zoomed } = this.#zoom;
    const { top, left, rows, cols } = region;
    const [width, height] = [this.#pixelsFor(cols, this.#canvas.clientWidth), this.#pixelsFor(rows, this.#canvas.clientHeight)];
    const painted = [top, left, rows, cols, width, height, zoomed].join();
    if (width * height === 0 || painted === this.#painted) return;
    this.#painted = painted;
    this.#shown = this.#painter.paint(this.#canvas, region, width, height);
    const block = `${Math.ceil(rows / height)}×${Math.ceil(cols / width)} values`;
    const notes = zoomed ? [`Rows ${top}–${top + rows - 1}, columns ${left}–${left + cols - 1}.`] : [];
    if (width * height < rows * cols) notes.push(`Reduced: each ${this.#image ? "pixel is the mean" : "cell is the most extreme"} of up to ${block}.`);
    const { channels, scale: { low, high, extent } } = this.#painter;
    if (channels > 1 && (extent.low < low || extent.high > high)) notes.push(`Levels outside ${low} to ${high} are clipped.`);
    say(this.#note, notes.join(" "));
    this.#readout.refresh();
  }

  /** Returns how many pixels to paint for the elements along a side: never more than the screen has, as the browser would drop some. */
  #pixelsFor(elements: number, cssPixels: number): number {
    if (this.#image) return Math.min(elements, Math.floor(cssPixels * devicePixelRatio));
    // Where much is reduced anyway, cells twice as wide make a lone spike easier to see and to point at.
    return Math.min(elements, Math.floor((cssPixels * Math.min(devicePixelRatio, 1)) / (elements > 2 * cssPixels ? 2 : 1)));
  }

  #placeAt(event: PointerEvent): Place {
    const [down, across] = this.#zoom.fractionsAt(event);
    const cell = (fraction: number, count: number) => Math.min(Math.max(Math.floor(fraction * count), 0), count - 1);
    const { width, height } = this.#canvas;
    const shown = this.#shown?.[cell(down, height) * width + cell(across, width)];
    if (shown !== undefined) return [Math.floor(shown / this.#painter.cols), shown % this.#painter.cols];
    const { top, left, rows, cols } = this.#zoom.region;
    return [top + cell(down, rows), left + cell(across, cols)];
  }

  #read([i, j]: Place): Reading {
    const { channels, rows } = this.#painter;
    if (channels === 1) return readElement(this.#matrix, [i, j]);
    const levels = Array.from({ length: channels }, (_, channel) => formatParts(elementAt(this.#matrix, channel * rows + i, j)));
    return { label: `${"RGBA".slice(0, channels)} [${i}, ${columnName(this.#matrix, j)}]`, value: levels.join(", ") };
  }

  #mark(place: Place | undefined): void {
    const { top, left, rows, cols } = this.#zoom.region;
    const [i, j] = place ? [place[0] - top, place[1] - left] : [-1, -1];
    this.#marker.hidden = i < 0 || i >= rows || j < 0 || j >= cols;
    const percent = (part: number, size: number) => `${(100 * part) / size}%`;
    Object.assign(this.#marker.style, { top: percent(i, rows), left: percent(j, cols), height: percent(1, rows), width: percent(1, cols) });
  }
}
