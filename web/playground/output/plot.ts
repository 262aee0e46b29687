import { button, html, say, svg } from "../dom.js";
import { Axis, type Tick } from "./axis.js";
import { numberAt } from "./elements.js";
import { counted, formatExact } from "./format.js";
import type { PlotOutput, PlotSeries } from "./protocol.js";
import { Readout, type Place, type Reading } from "./readout.js";
import { drawSample, drawSeries } from "./series-style.js";
import { locate, trace, type Area, type Trace } from "./trace.js";
import type { View } from "./view.js";

const height = 220;
const margins = { top: 6, right: 8, bottom: 22 };
/** About the width of a digit in a tick's label. */
const characterWidth = 7;

/** Shows series as lines or points, and says which points it cannot draw in their place. */
export class PlotView implements View<PlotOutput> {
  readonly #chart = svg("svg", { class: "plot", height, role: "img" });
  readonly #ring = svg("circle", { class: "ring", r: 0 });
  readonly #legend = html("ul", { className: "legend" });
  readonly #xLabel = html("div", { className: "x-label" });
  readonly #yLabel = html("div", { className: "y-label" });
  readonly #note = html("p", { className: "note", hidden: true });
  readonly #readout: Readout;
  readonly element: HTMLElement;
  #plot: PlotOutput | undefined;
  #drawn: { area: Area & { left: number }; traces: Trace[]; curves: SVGElement[] } | undefined;
  #width = 0;
  /** What the legend was made from. */
  #legendContent = "";
  /** The series that the legend has singled out. */
  #highlighted: number | undefined;

  /** `read` gives the text of a point, where that is more than its x and y. */
  constructor(read?: (place: Place) => Reading) {
    this.#readout = new Readout(this.#chart, {
      size: (series) => [this.#series.length, this.#series[series]?.y.length ?? 0],
      start: () => [this.#highlighted ?? 0, 0],
      placeAt: (event) => this.#nearest(event),
      read: read ?? ((place) => this.#read(place)),
      mark: (place) => {
        this.#mark(place);
      },
    });
    const figure = html("div", { className: "figure" }, this.#yLabel, html("div", {}, this.#chart, this.#xLabel));
    this.element = html("div", {}, this.#legend, figure, this.#readout.element, this.#note);
    new ResizeObserver(() => {
      if (this.#chart.clientWidth !== this.#width) this.#draw();
    }).observe(figure);
  }

  get #series(): PlotSeries[] {
    return this.#plot?.series ?? [];
  }

  update(plot: PlotOutput): void {
    this.#plot = plot;
    this.#chart.ariaLabel = `A plot of ${plot.series.length} series. Left and Right read the points, and Up and Down change the series.`;
    say(this.#xLabel, (this.#xLabel.title = plot.xLabel));
    say(this.#yLabel, (this.#yLabel.title = plot.yLabel));
    this.#draw();
  }

  #draw(): void {
    const plot = this.#plot;
    const width = (this.#width = this.#chart.clientWidth);
    if (!plot || width === 0) return;
    const { area, grid } = frame(plot, width);
    const traces = plot.series.map((series) => trace(series, area));
    const curves = traces.map((drawing, k) => drawSeries(k, drawing));
    this.#drawn = { area, traces, curves };
    this.#chart.replaceChildren(svg("g", { transform: `translate(${area.left} ${margins.top})` }, ...grid, ...curves, this.#ring));
    say(this.#note, plot.series.some(({ y }) => y.length > 0) ? notes(traces) : "There are no points.");
    this.#drawLegend(traces);
    this.#highlight(this.#highlighted);
    this.#readout.refresh();
  }

  #nameOf(series: number): string {
    return (this.#series[series]?.name ?? "") || (this.#series.length > 1 ? `series ${series}` : "");
  }

  #drawLegend(traces: Trace[]): void {
    // Leaving the buttons alone lets them be pressed during an animation.
    const content = JSON.stringify(traces.map(({ lines, dots }, k) => [this.#nameOf(k), lines.length > 0, dots.length > 0]));
    if (content === this.#legendContent) return;
    this.#legendContent = content;
    const entry = (drawing: Trace, k: number) => {
      const name = this.#nameOf(k);
      const toggle = () => {
        this.#highlight(this.#highlighted === k ? undefined : k);
      };
      const control = button("", toggle, { title: name });
      control.append(drawSample(k, drawing), html("span", {}, name));
      return html("li", {}, control);
    };
    this.#legend.replaceChildren(...(this.#nameOf(0) ? traces.map(entry) : []));
  }

  #highlight(series: number | undefined): void {
    const highlighted = (this.#highlighted = series !== undefined && series < this.#series.length ? series : undefined);
    this.#drawn?.curves.forEach((curve, k) => curve.classList.toggle("dimmed", highlighted !== undefined && k !== highlighted));
    for (const [k, control] of this.#legend.querySelectorAll("button").entries()) control.ariaPressed = String(k === highlighted);
  }

  /** Returns the drawn point that is nearest the pointer: of the highlighted series, if there is one. */
  #nearest({ clientX, clientY }: PointerEvent): Place | undefined {
    if (!this.#drawn) return undefined;
    const box = this.#chart.getBoundingClientRect();
    const [x, y] = [clientX - box.x - this.#drawn.area.left, clientY - box.y - margins.top];
    let nearest: Place | undefined;
    let least = Infinity;
    for (const [series, { lines, dots, offScale }] of this.#drawn.traces.entries()) {
      if (series !== (this.#highlighted ?? series)) continue;
      for (const points of [...lines, dots, offScale]) {
        for (const { index, left, top } of points) {
          const distance = (left - x) ** 2 + (top - y) ** 2;
          if (distance < least) [least, nearest] = [distance, [series, index]];
        }
      }
    }
    return nearest;
  }

  #read([series, index]: Place): Reading {
    const points = this.#series[series];
    const values = points ? [points.x, points.y].map((list) => formatExact(numberAt(list, index))) : [];
    return { label: `${this.#nameOf(series)} (x, y)`.trim(), value: values.join(", ") };
  }

  #mark(place: Place | undefined): void {
    const series = place && this.#series[place[0]];
    const { left = NaN, top = NaN } = series && this.#drawn ? locate(series, place[1], this.#drawn.area) : {};
    const visible = !Number.isNaN(left + top);
    this.#ring.setAttribute("r", visible ? "6" : "0");
    if (visible) this.#ring.setAttribute("transform", `translate(${left} ${top})`);
  }
}

/** Returns the plotting area within a chart, with its grid and the labels of its ticks. */
function frame({ series, logX, logY }: PlotOutput, chartWidth: number) {
  const xAxis = new Axis([...new Set(series.map(({ x }) => x))], logX);
  const yAxis = new Axis(series.map(({ y }) => y), logY);
  const yTicks = yAxis.ticks(5);
  const left = 8 + characterWidth * Math.max(1, ...yTicks.map(({ label }) => label.length));
  const area = { xAxis, yAxis, left, width: Math.max(chartWidth - left - margins.right, 1), height: height - margins.top - margins.bottom };
  const grid = yTicks.flatMap(({ fraction, label }) => {
    const y = area.height * (1 - fraction);
    return [svg("path", { class: "grid", d: `M0 ${y}H${area.width}` }), svg("text", { class: "y-tick", x: -6, y: y + 4 }, label)];
  });
  return { area, grid: [...grid, ...xGrid(xAxis.ticks(Math.max(Math.ceil(area.width / 80), 3)), area)] };
}

/** Returns the grid lines of the x axis, and those of their labels that fit whole. */
function xGrid(ticks: Tick[], area: Area & { left: number }): SVGElement[] {
  let free = -area.left;
  return ticks.flatMap(({ fraction, label }) => {
    const [x, half] = [area.width * fraction, (characterWidth * label.length) / 2];
    const line = svg("path", { class: "grid", d: `M${x} 0V${area.height}` });
    const centre = Math.min(Math.max(x, half - area.left), area.width + margins.right - half);
    if (centre - half < free) return [line];
    free = centre + half + characterWidth;
    return [line, svg("text", { class: "x-tick", x: centre, y: area.height + 16 }, label)];
  });
}

function notes(traces: Trace[]): string {
  const total = (kind: keyof Trace["counts"]) => traces.reduce((sum, { counts }) => sum + counts[kind], 0);
  const note = (count: number, noun: string, what: string) => (count > 0 ? [`${counted(count, noun)} ${what}.`] : []);
  return [
    ...note(total("missing"), "point", "not drawn: NaN or missing"),
    ...note(total("notPositive"), "point", "not above 0 on a log axis, marked × at the edge"),
    ...note(total("infinite"), "point", "at infinity, marked × at the edge"),
    ...note(traces.filter(({ tooDense }) => tooDense).length, "line", "too dense to join up, drawn as points"),
  ].join(" ");
}
