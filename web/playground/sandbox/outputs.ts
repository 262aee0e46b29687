// Turns the arguments of show, plot and slider into outputs, or says what is wrong with them.
import { Matrix, TilematError, type Complex, type ReadResult } from "tilemat";
import { isList } from "../../src/conversion.js";
import { limits, matrixViews, type MatrixOutput, type Numbers, type Output, type PlotOutput, type SliderOutput } from "../output/protocol.js";
import type { PlotOptions, Series, ShowOptions, SliderRange, Values } from "./output-options.js";
import { read, whenRead } from "./read.js";

/** The names that came with a matrix from its file. */
export const namesFromFile = new WeakMap<Matrix, Pick<ReadResult, "header" | "rowNames" | "rowNamesHeader">>();

function isMatrix(value: unknown): value is Matrix {
  return value instanceof Matrix;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  // Object.groupBy, for one, gives an object without a prototype.
  return typeof value === "object" && value !== null && (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;
}

/** Reports whether a value is an instance of a program's class that has no text of its own. The library's hold a session. */
function hasOnlyFields(value: unknown): value is object {
  return String(value) === "[object Object]" && typeof value === "object" && !("session" in Object(value));
}

function isComplex(value: unknown): value is Complex {
  return isPlainObject(value) && Object.keys(value).length === 2 && typeof value.re === "number" && typeof value.im === "number";
}

/** Returns what a solver said of a matrix or a factorization that it gave. Of a batch, it names the members that failed. */
function warningOf(value: unknown): string | undefined {
  const warning: unknown = Reflect.get(Object(value) as object, "warning");
  return warning instanceof TilematError ? warning.message : undefined;
}

/** Returns any value as text of a length that the page accepts. */
export function textOf(value: unknown): string {
  const text = typeof value === "string" ? value : inspect(value, 3);
  return text.length > limits.characters ? `${text.slice(0, limits.characters - 1)}…` : text;
}

function inspect(value: unknown, depth: number): string {
  const maxItems = 100;
  const list = (items: string[], count: number) => items.join(", ") + (count > maxItems ? `, … ${count - maxItems} more` : "");
  if (typeof value === "string") return JSON.stringify(value);
  if (Object.is(value, -0)) return "-0";
  if (value instanceof Promise) return "a promise (is an await missing?)";
  if (isList(value)) {
    const items = value as unknown[];
    return depth === 0 ? "[…]" : `[${list(Array.from(items.slice(0, maxItems), (item) => inspect(item, depth - 1)), items.length)}]`;
  }
  if (value instanceof Map || value instanceof Set) return inspect([...value], depth);
  if (!isPlainObject(value) && !hasOnlyFields(value)) {
    const warning = warningOf(value);
    return warning ? `${String(value)} (warning: ${warning})` : String(value);
  }
  if (depth === 0) return "{…}";
  const fields = Object.entries(value);
  return `{ ${list(fields.slice(0, maxItems).map(([name, item]) => `${name}: ${inspect(item, depth - 1)}`), fields.length)} }`;
}

function checkOptions(operation: string, options: unknown): void {
  if (!isPlainObject(options)) throw new TypeError(`${operation}: expected options, such as { title: "…" }, got ${inspect(options, 1)}`);
}

function checkSize(operation: string, elements: number): void {
  if (elements > limits.elements) throw new RangeError(`${operation}: ${elements} elements are more than ${limits.elements}: take a block or a step`);
}

/** Returns the output of show. */
export function shown(value: unknown, options: ShowOptions): Output | Promise<Output> {
  checkOptions("show", options);
  const title = textOf(options.title ?? "");
  if (isMatrix(value)) return matrixOutput(value, title, options);
  if (!isPlainObject(value) && !title) return { kind: "line", text: textOf(value) };
  const fields = isPlainObject(value) ? Object.entries(value) : [["", value] as const];
  if (fields.length > limits.facts) throw new RangeError(`show: an object may have at most ${limits.facts} fields`);
  const facts = fields.map(([name, item]) => ({ name: textOf(name), value: factOf(item) }));
  return { kind: "facts", title, facts };
}

function factOf(value: unknown): number | Complex | string {
  if (isComplex(value)) return { re: value.re, im: value.im };
  return typeof value === "number" ? value : textOf(value);
}

function matrixOutput(matrix: Matrix, title: string, options: ShowOptions): MatrixOutput | Promise<MatrixOutput> {
  // A read gives the members of a batch one after another, so they show as one tall matrix.
  const { cols, type } = matrix;
  const rows = matrix.count * matrix.rows;
  const { as, range } = options;
  checkSize("show", Math.max(rows * cols, rows, cols));
  if (as !== undefined && !matrixViews.includes(as)) throw new TypeError(`show: as must be one of ${matrixViews.join(", ")}`);
  if (range && !(Array.isArray(range) && range.every(Number.isFinite) && range[0] < range[1])) {
    throw new TypeError("show: range must be [low, high]");
  }
  const names = (option: "header" | "rowNames", count: number) => {
    const given = options[option] ?? namesFromFile.get(matrix)?.[option];
    if (given && given.length !== count) throw new RangeError(`show: ${option} has ${given.length} names, and needs ${count}`);
    return given && Array.from(given, textOf);
  };
  const rowNamesHeader = options.rowNames ? undefined : namesFromFile.get(matrix)?.rowNamesHeader;
  const labels = { header: names("header", cols), rowNames: names("rowNames", rows), rowNamesHeader: rowNamesHeader && textOf(rowNamesHeader) };
  const members = matrix.isBatch() ? matrix.count : undefined;
  const description = { title, type, rows, cols, members, as, range: range && [range[0], range[1]], warning: warningOf(matrix), ...labels };
  return whenRead([read(matrix)], ([data = new Float64Array()]): MatrixOutput => ({ kind: "matrix", data, ...description }));
}

/** Returns the output of plot. */
export function plotted(given: Values | Series | readonly Series[], options: PlotOptions): PlotOutput | Promise<PlotOutput> {
  checkOptions("plot", options);
  const isList = Array.isArray(given) && (given.length === 0 || typeof given.find((item) => !isMissing(item)) === "object");
  const items = (isList ? given : [given]) as (Values | Series)[];
  if (items.length > limits.series) throw new RangeError(`plot: there may be at most ${limits.series} series`);
  const list = Array.from(items, (item) => checkSeries(isPlainObject(item) ? (item as Series) : { y: item as Values }));
  const { title = "", xLabel = "", yLabel = "", logX, logY } = options;
  const warnings = new Set(list.flatMap(({ x, y }) => [x, y]).flatMap((values) => warningOf(values) ?? []));
  const description = {
    title: textOf(title),
    xLabel: textOf(xLabel),
    yLabel: textOf(yLabel),
    logX: Boolean(logX),
    logY: Boolean(logY),
    warning: warnings.size > 0 ? textOf([...warnings].join("\n")) : undefined,
  };
  return whenRead(list.flatMap(({ x, y }) => [x && readValues(x), readValues(y)]), (vectors): PlotOutput => {
    const series = list.map(({ name, as }, k) => {
      const [x, y = new Float64Array()] = vectors.slice(2 * k);
      return { name, as, x: x ?? new Float64Array(y.length).map((_, i) => i), y };
    });
    return { kind: "plot", series, ...description };
  });
}

/** Checks a series before any is read, so that an error leaves no read behind, and fills in its defaults. */
function checkSeries({ x, y, name = "", as = "line" }: Series) {
  if (!["line", "points"].includes(as)) throw new TypeError("plot: as must be line or points");
  const length = lengthOf(y);
  const given = x ?? undefined;
  if (given !== undefined && lengthOf(given) !== length) throw new RangeError(`plot: x has ${lengthOf(x)} values, and y has ${length}`);
  checkSize("plot", length);
  return { x: given, y, name: textOf(name), as };
}

function lengthOf(values: unknown): number {
  if (isMatrix(values) && Math.min(values.rows, values.cols) <= 1 && !values.type.startsWith("complex")) {
    if (values.isBatch()) throw new TypeError("plot: expected a row or column, got a batch: take a member, or stacked()");
    return values.rows * values.cols;
  }
  if (isList(values)) return values.length;
  throw new TypeError(`plot: expected a real row or column, or an array of numbers, got ${inspect(values, 1)}`);
}

/** Reports whether a value stands for no number, though JavaScript might take it for 0. */
function isMissing(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === "string" && value.trim() === "");
}

function readValues(values: Values): Numbers | Promise<Numbers> {
  if (isMatrix(values)) return read(values);
  return values instanceof Float32Array ? values.slice() : Float64Array.from(values, (value) => (isMissing(value) ? NaN : value));
}

/** Returns the output of slider. */
export function sliderOutput(title: string, range: SliderRange): SliderOutput {
  const { min, max, step = 1, value = min } = Object(range) as SliderRange;
  if (!title || ![min, max, step, value].every(Number.isFinite) || min > max || step <= 0) {
    throw new TypeError("slider: expected a title and { min, max, step, value }, with min ≤ max and step > 0");
  }
  return { kind: "slider", title: textOf(title), min, max, step, value: Math.min(Math.max(value, min), max) };
}
