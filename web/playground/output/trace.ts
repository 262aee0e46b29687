// Turns a series of any length into a drawing of bounded size, leaving out only what other points cover.
import type { Axis } from "./axis.js";
import type { PlotSeries } from "./protocol.js";

/** A point of a series, and where it is drawn, in pixels from the corner of the plotting area. */
export interface Point {
  index: number;
  left: number;
  top: number;
}

/** The plotting area. */
export interface Area {
  xAxis: Axis;
  yAxis: Axis;
  width: number;
  height: number;
}

export interface Trace {
  /** The stretches of a line between its gaps. */
  lines: Point[][];
  dots: Point[];
  /** Points that lie beyond any axis, moved to the edge. */
  offScale: Point[];
  /** Whether a line has become dots, as a browser would take too long to draw it. */
  tooDense: boolean;
  /** How many points are NaN, infinite, or not above 0 on a log axis. */
  counts: { missing: number; infinite: number; notPositive: number };
}

/** A line with few points has them marked, and so has one with few short stretches. */
const maxMarked = 16;
/** A stretch of line that is shorter than this many pixels is easily overlooked. */
const shortLine = 4;
/** The most pixels that a line may run, where each of its corners counts for `cornerCost`. */
const maxLineCost = 2e6;
const cornerCost = 25;

/** Returns where a point is drawn: at the edge if it is off the scale, and at NaN if it is missing. */
export function locate({ x, y }: PlotSeries, index: number, { xAxis, yAxis, width, height }: Area): Point {
  const clamp = (fraction: number) => Math.min(Math.max(fraction, 0), 1);
  return { index, left: width * clamp(xAxis.fraction(x[index] ?? NaN)), top: height * (1 - clamp(yAxis.fraction(y[index] ?? NaN))) };
}

export function trace(series: PlotSeries, area: Area, tooDense = false): Trace {
  const { x, y } = series;
  const { xAxis, yAxis, width, height } = area;
  const dots = new Dots(area, y.length > 5000 ? 2 : 1);
  const offScale = new Dots(area, 2);
  const line = series.as === "line" && !tooDense ? new Line(dots) : undefined;
  const counts = { missing: 0, infinite: 0, notPositive: 0 };
  for (let index = 0; index < y.length; index++) {
    const across = xAxis.fraction(x[index] ?? NaN);
    const up = yAxis.fraction(y[index] ?? NaN);
    if (Number.isFinite(across + up)) {
      line?.add(index, width * across, height * (1 - up));
      if (!line || y.length <= maxMarked) dots.add(index, width * across, height * (1 - up));
    } else if (Number.isNaN(across) || Number.isNaN(up)) {
      counts.missing++;
      line?.end();
    } else {
      counts[Number.isFinite(x[index]) && Number.isFinite(y[index]) ? "notPositive" : "infinite"]++;
      const { left, top } = locate(series, index, area);
      offScale.add(index, left, top);
      line?.end();
    }
    if (line && line.cost > maxLineCost) return trace(series, area, true);
  }
  line?.end();
  if (line && line.short.length <= maxMarked) for (const { index, left, top } of line.short) dots.add(index, left, top);
  return { lines: line?.stretches ?? [], dots: dots.points, offScale: offScale.points, tooDense, counts };
}

/** Keeps the first point in each cell of a grid that is finer than a dot. */
class Dots {
  readonly points: Point[] = [];
  readonly #taken = new Set<number>();
  readonly #cellPixels: number;
  readonly #stride: number;

  constructor({ width }: Area, cellPixels: number) {
    this.#cellPixels = cellPixels;
    this.#stride = Math.ceil(width) + 1;
  }

  add(index: number, left: number, top: number): void {
    const cell = Math.floor(top / this.#cellPixels) * this.#stride + Math.floor(left / this.#cellPixels);
    if (this.#taken.has(cell)) return;
    this.#taken.add(cell);
    this.points.push({ index, left, top });
  }
}

/** Of the points that follow each other within a column of pixels, keeps the first, the highest, the lowest and the last. These draw the same line. */
class Line {
  readonly stretches: Point[][] = [];
  /** The first point of each short stretch. */
  readonly short: Point[] = [];
  cost = 0;
  readonly #dots: Dots;
  #stretch: Point[] = [];
  #length = 0;
  #column: Record<"first" | "highest" | "lowest" | "last", Point> | undefined;

  constructor(dots: Dots) {
    this.#dots = dots;
  }

  add(index: number, left: number, top: number): void {
    const point = { index, left, top };
    const column = this.#column;
    if (column && Math.floor(left) === Math.floor(column.first.left)) {
      if (top < column.highest.top) column.highest = point;
      if (top > column.lowest.top) column.lowest = point;
      column.last = point;
    } else {
      this.#endColumn();
      this.#column = { first: point, highest: point, lowest: point, last: point };
    }
  }

  /** Ends the stretch, at a gap or at the last point. */
  end(): void {
    this.#endColumn();
    const [first, second] = this.#stretch;
    if (!first) return;
    if (second) this.stretches.push(this.#stretch);
    else this.#dots.add(first.index, first.left, first.top);
    if (second && this.#length < shortLine) this.short.push(first);
    [this.#stretch, this.#length] = [[], 0];
  }

  #endColumn(): void {
    if (!this.#column) return;
    for (const point of Object.values(this.#column).sort((a, b) => a.index - b.index)) {
      const previous = this.#stretch.at(-1);
      if (point === previous) continue;
      this.#stretch.push(point);
      if (!previous) continue;
      const length = Math.hypot(point.left - previous.left, point.top - previous.top);
      this.#length += length;
      this.cost += length + cornerCost;
    }
    this.#column = undefined;
  }
}
