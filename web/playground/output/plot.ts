import { html, svg } from "../dom.js";
import type { PlotOutput, PlotSeries } from "./protocol.js";
import { Axis } from "./axis.js";
import { formatNumber } from "./format.js";
import type { View } from "./view.js";

const height = 230;
/** How many points of a series are drawn, at most. */
const maxPoints = 5000;
/** A line with few points has them marked. */
const maxMarked = 16;
/** How many colours the style sheet has for series. */
const colourCount = 6;

/** A point of a series, and where it is drawn. */
interface Point {
  series: PlotSeries;
  index: number;
  left: number;
  top: number;
}

/** Shows series as lines or points, with the values of the point nearest the pointer. */
export class PlotView implements View<PlotOutput> {
  readonly #chart = svg("svg", { class: "plot", height, role: "img", tabindex: 0 });
  readonly #ring = svg("circle", { class: "ring", r: 0 });
  readonly #legend = html("div", { className: "legend" });
  readonly #readout = html("div", { className: "caption readout", ariaLive: "polite" });
  readonly element = html("div", {}, this.#legend, this.#chart, this.#readout);
  #plot: PlotOutput | undefined;
  #points: Point[] = [];
  #cursor = -1;
  #width = 0;

  constructor() {
    new ResizeObserver(() => {
      if (this.element.clientWidth !== this.#width) this.#draw();
    }).observe(this.element);
    this.#chart.onpointermove = this.#chart.onpointerdown = ({ clientX, clientY }) => {
      const { x, y } = this.#chart.getBoundingClientRect();
      const distances = this.#points.map(({ left, top }) => Math.hypot(x + left - clientX, y + top - clientY));
      this.#point(distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity)));
    };
    this.#chart.onmouseleave = this.#chart.onblur = () => {
      this.#point(-1);
    };
    this.#chart.onkeydown = ({ key }) => {
      if (key === "ArrowRight") this.#point(Math.min(this.#cursor + 1, this.#points.length - 1));
      if (key === "ArrowLeft") this.#point(Math.max(this.#cursor - 1, 0));
    };
  }

  update(plot: PlotOutput): void {
    this.#plot = plot;
    this.#chart.ariaLabel = `A plot of ${plot.series.length} series. The arrow keys read its points.`;
    this.#legend.replaceChildren(...plot.series.flatMap(({ name }, k) => (name ? [html("span", { className: colourOf(k) }, name)] : [])));
    this.#draw();
  }

  #draw(): void {
    const plot = this.#plot;
    const width = (this.#width = this.element.clientWidth);
    if (!plot || width === 0) return;
    const { parts, place } = frame(plot, width);
    const placed = plot.series.map((series) => sample(series).map((index) => place(series, index)));
    this.#points = placed.flat().filter(hasPlace);
    const curves = plot.series.map(({ as }, k) => svg("g", { class: colourOf(k) }, ...curve(placed[k] ?? [], as)));
    this.#chart.replaceChildren(...parts, ...curves, this.#ring);
    this.#point(this.#cursor);
  }

  #point(cursor: number): void {
    this.#cursor = cursor;
    const point = this.#points[cursor];
    this.#ring.setAttribute("r", point ? "6" : "0");
    this.#readout.textContent = "";
    if (!point) return;
    const { series, index, left, top } = point;
    this.#ring.setAttribute("transform", `translate(${left} ${top})`);
    const values = [series.x, series.y].map((list) => formatNumber(list[index] ?? NaN, 6));
    this.#readout.textContent = `${series.name} (${values.join(", ")})`.trim();
  }
}

function colourOf(series: number): string {
  return `series-${series % colourCount}`;
}

function hasPlace({ left, top }: Point): boolean {
  return Number.isFinite(left + top);
}

/** Returns the grid and labels of a plot, and the function that places points within them. */
function frame({ series, xLabel, yLabel, logX, logY }: PlotOutput, width: number) {
  const xAxis = new Axis(series.map(({ x }) => x), logX);
  const yAxis = new Axis(series.map(({ y }) => y), logY);
  const yTicks = yAxis.ticks(5);
  const characterWidth = 6.5;
  const left = (yLabel ? 28 : 10) + characterWidth * Math.max(1, ...yTicks.map(({ label }) => label.length));
  const [right, top, bottom] = [width - 10, 6, height - (xLabel ? 38 : 22)];
  const across = (x: number) => left + xAxis.fraction(x) * (right - left);
  const up = (y: number) => bottom - yAxis.fraction(y) * (bottom - top);
  const parts = [
    ...yTicks.flatMap(({ value, label }) => [
      svg("path", { class: "grid", d: `M${left} ${up(value)}H${right}` }),
      svg("text", { x: left - 6, y: up(value) + 4, "text-anchor": "end" }, label),
    ]),
    ...xAxis.ticks(Math.ceil(width / 90)).flatMap(({ value, label }) => [
      svg("path", { class: "grid", d: `M${across(value)} ${top}V${bottom}` }),
      svg("text", { x: across(value), y: bottom + 16 }, label),
    ]),
    svg("text", { x: (left + right) / 2, y: height - 4 }, xLabel),
    svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, yLabel),
  ];
  const place = (of: PlotSeries, index: number): Point => ({
    series: of,
    index,
    left: across(of.x[index] ?? NaN),
    top: up(of.y[index] ?? NaN),
  });
  return { parts, place };
}

/** Returns the indices to draw. Of a long line they are the extremes of each stretch, so that no spike is lost. */
function sample({ y, as }: PlotSeries): number[] {
  if (y.length <= maxPoints) return [...y.keys()];
  if (as === "points") return Array.from({ length: maxPoints }, (_, k) => Math.floor((k * y.length) / maxPoints));
  const stretch = Math.ceil((2 * y.length) / maxPoints);
  const indices: number[] = [];
  for (let start = 0; start < y.length; start += stretch) {
    let [least, greatest, low, high] = [start, start, Infinity, -Infinity];
    y.subarray(start, start + stretch).forEach((value, k) => {
      if (value < low) [low, least] = [value, start + k];
      if (value > high) [high, greatest] = [value, start + k];
    });
    indices.push(Math.min(least, greatest), Math.max(least, greatest));
  }
  return indices;
}

function curve(points: Point[], as: PlotSeries["as"]): SVGElement[] {
  const at = ({ left, top }: Point) => `${left.toFixed(1)} ${top.toFixed(1)}`;
  // A stroke of no length with round ends is a dot, so that one path draws them all.
  const dots = () => svg("path", { class: "dots", d: points.filter(hasPlace).map((point) => `M${at(point)}h0`).join("") });
  if (as === "points") return [dots()];
  let [d, joined] = ["", false];
  for (const point of points) {
    if (hasPlace(point)) d += `${joined ? "L" : "M"}${at(point)}`;
    joined = hasPlace(point);
  }
  return [svg("path", { class: "line", d }), ...(points.length <= maxMarked ? [dots()] : [])];
}
