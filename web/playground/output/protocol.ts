// What a program can show, as the page checks it.
import { array, boolean, instance, literal, number, object, optional, text, union, whole, type Checked } from "../schema.js";

/** The limits of one run, which keep the page responsive. */
export const limits = {
  elements: 2 ** 24,
  outputs: 200,
  lines: 2000,
  characters: 10_000,
  series: 32,
  facts: 200,
  /** Outputs that are made but not yet drawn. */
  pending: 1000,
} as const;

/** The ways to show a matrix. */
export const matrixViews = ["table", "heatmap", "plot", "image"] as const;

export const label = text(limits.characters);
const labels = optional(array(label, limits.elements));
const numbers = union(instance<Float32Array>(Float32Array), instance<Float64Array>(Float64Array), instance<Int32Array>(Int32Array));

const matrix = object({
  kind: literal("matrix"),
  title: label,
  type: literal("float32", "float64", "float16", "int32", "complex64", "complex128"),
  /** Those of all the members of a batch, one below another. */
  rows: whole(limits.elements),
  cols: whole(limits.elements),
  /** How many a batch has. */
  members: optional(whole(Number.MAX_SAFE_INTEGER)),
  data: numbers,
  as: optional(literal(...matrixViews)),
  range: optional(array(number, 2)),
  header: labels,
  rowNames: labels,
  rowNamesHeader: optional(label),
  warning: optional(label),
});

const series = object({ name: label, x: numbers, y: numbers, as: literal("line", "points") });

const plot = object({
  kind: literal("plot"),
  title: label,
  series: array(series, limits.series),
  xLabel: label,
  yLabel: label,
  logX: boolean,
  logY: boolean,
  warning: optional(label),
});

const facts = object({
  kind: literal("facts"),
  title: label,
  facts: array(object({ name: label, value: union(number, object({ re: number, im: number }), label) }), limits.facts),
});

const slider = object({ kind: literal("slider"), title: label, min: number, max: number, step: number, value: number });

const line = object({ kind: literal("line"), text: label, style: optional(literal("warning", "error", "table")) });

/** Reports whether a message has the form of an output. */
export const output = union(matrix, plot, facts, slider, line);

export type Numbers = Checked<typeof numbers>;
export type MatrixOutput = Checked<typeof matrix>;
export type PlotSeries = Checked<typeof series>;
export type PlotOutput = Checked<typeof plot>;
export type FactsOutput = Checked<typeof facts>;
export type SliderOutput = Checked<typeof slider>;
export type Output = Checked<typeof output>;

/** What a view holds until its first update. */
export const emptyMatrix: MatrixOutput = { kind: "matrix", title: "", type: "float64", rows: 0, cols: 0, data: new Float64Array() };

/** Returns how many numbers stand for an element of a matrix. */
export function widthOf(output: Pick<MatrixOutput, "type">): number {
  return output.type.startsWith("complex") ? 2 : 1;
}

/** Reports whether an output's arrays suit each other and the limits. */
export function isConsistent(message: Output): boolean {
  if (message.kind === "plot") return message.series.every(({ x, y }) => x.length === y.length && y.length <= limits.elements);
  if (message.kind !== "matrix") return true;
  const elements = message.rows * message.cols;
  const wholeMembers = message.members === undefined || message.rows === 0 || message.rows % message.members === 0;
  return wholeMembers && elements <= limits.elements && message.data.length === elements * widthOf(message);
}
