// What the page and the sandbox's worker tell each other. A program can forge
// any report or notice, so the page knows their types only through these schemas.
import { array, boolean, instance, literal, number, object, optional, text, union, whole, type Checked } from "./schema.js";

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

/** The files that the sandbox, which has no network, may ask the page for. */
export const wasmFiles = ["tilemat.wasm", "tilemat-io.wasm", "tilemat-solvers.wasm"] as const;
export type WasmFile = (typeof wasmFiles)[number];

const label = text(limits.characters);
const labels = optional(array(label, limits.elements));
const numbers = instance<Float64Array>(Float64Array);

const matrix = object({
  kind: literal("matrix"),
  title: label,
  type: literal("float32", "float64", "float16", "int32", "complex64", "complex128"),
  rows: whole(limits.elements),
  cols: whole(limits.elements),
  data: union(instance<Float32Array>(Float32Array), numbers, instance<Int32Array>(Int32Array)),
  as: optional(literal(...matrixViews)),
  range: optional(array(number, 2)),
  header: labels,
  rowNames: labels,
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
});

const facts = object({
  kind: literal("facts"),
  title: label,
  facts: array(object({ name: label, value: union(number, label) }), limits.facts),
});

const slider = object({ kind: literal("slider"), title: label, min: number, max: number, step: number, value: number });

const line = object({ kind: literal("line"), text: label });

const profile = object({
  kind: literal("profile"),
  timed: boolean,
  peakBytes: number,
  waits: number,
  compilations: number,
  operations: array(object({ name: label, calls: number, launches: number, bytes: number, milliseconds: number }), 1000),
});

const opened = object({ kind: literal("opened"), name: label, backend: label, hardware: label, whyNotWebGPU: label });

const failure = object({ kind: literal("failure"), message: label, line: optional(whole(2 ** 31)) });

const report = union(
  matrix,
  plot,
  facts,
  slider,
  line,
  profile,
  opened,
  failure,
  object({ kind: literal("finished"), milliseconds: number }),
  object({ kind: literal("compiling"), active: boolean }),
);

/** Reports whether a message is a well-formed notice. */
export const isNotice = union(
  object({ kind: literal("fetch"), file: literal(...wasmFiles) }),
  object({ kind: literal("ended") }),
  object({ kind: literal("unusable"), reason: label }),
);

export type MatrixOutput = Checked<typeof matrix>;
export type PlotSeries = Checked<typeof series>;
export type PlotOutput = Checked<typeof plot>;
export type FactsOutput = Checked<typeof facts>;
export type SliderOutput = Checked<typeof slider>;
export type Output = MatrixOutput | PlotOutput | FactsOutput | SliderOutput | Checked<typeof line>;
export type ProfileReport = Checked<typeof profile>;
export type OpenedReport = Checked<typeof opened>;
export type Failure = Checked<typeof failure>;
/** A message from a run to the page. */
export type Report = Checked<typeof report>;
/** A message from the worker to the page, which belongs to no run. */
export type Notice = Checked<typeof isNotice>;

/** Returns how many numbers stand for an element of a matrix. */
export function widthOf(output: Pick<MatrixOutput, "type">): number {
  return output.type.startsWith("complex") ? 2 : 1;
}

/** Reports whether a message is well formed, and within the limits. */
export function isReport(message: unknown): message is Report {
  if (!report(message)) return false;
  if (message.kind === "plot") return message.series.every(({ x, y }) => x.length === y.length && y.length <= limits.elements);
  if (message.kind !== "matrix") return true;
  const elements = message.rows * message.cols;
  return elements <= limits.elements && message.data.length === elements * widthOf(message);
}

/** What to run. */
export interface Job {
  code: string;
  files: File[];
}

/** The device that a worker opens. */
export interface DeviceChoice {
  /** A back end, or "" for the best. */
  device: string;
  timing: boolean;
}

/** A message from the page to the worker. It answers "end" with "ended" or "unusable". */
export type Order =
  | { kind: "open"; choice: DeviceChoice }
  | { kind: "file"; file: string; content: ArrayBuffer }
  | { kind: "run"; job: Job; port: MessagePort }
  | { kind: "end" };

/** A message from the page to a run, on the port that came with its order. */
export type Command = { kind: "drawn"; count: number } | { kind: "slide"; title: string; value: number };
