// What the page and the sandbox's worker tell each other. A program can forge
// any report or notice, so the page knows their types only through these schemas.
import { isConsistent, label, output, type Output } from "./output/protocol.js";
import { array, boolean, literal, number, object, optional, union, whole, type Checked } from "./schema.js";

/** The files that the sandbox, which has no network, may ask the page for. */
export const wasmFiles = ["tilemat.wasm", "tilemat-io.wasm", "tilemat-solvers.wasm"] as const;
export type WasmFile = (typeof wasmFiles)[number];

export const workerScript = "sandbox-worker.js";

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

const state = union(
  profile,
  opened,
  failure,
  object({ kind: literal("finished"), milliseconds: number }),
  object({ kind: literal("compiling"), active: boolean }),
  // console.clear was called.
  object({ kind: literal("clear") }),
  // An output waits for its values. Each "reading" is answered, in order, by a "read".
  object({ kind: literal("reading"), title: label }),
);

/** It has no output if the values could not be read. */
const read = object({ kind: literal("read"), output: optional(isOutput) });

function isOutput(message: unknown): message is Output {
  return output(message) && isConsistent(message);
}

/** Reports whether a message is a well-formed notice. */
export const isNotice = union(
  object({ kind: literal("fetch"), file: literal(...wasmFiles) }),
  object({ kind: literal("damaged"), file: literal(workerScript, ...wasmFiles) }),
  object({ kind: literal("ended") }),
  object({ kind: literal("unusable"), reason: label }),
);

export type ProfileReport = Checked<typeof profile>;
export type OpenedReport = Checked<typeof opened>;
export type Failure = Checked<typeof failure>;
/** A message from a run to the page. */
export type Report = Output | Checked<typeof state> | Checked<typeof read>;
/** A message from the worker to the page, which belongs to no run. */
export type Notice = Checked<typeof isNotice>;

/** Reports whether a message is well formed, and within the limits. */
export function isReport(message: unknown): message is Report {
  return isOutput(message) || state(message) || read(message);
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

/** A message from the page to the worker. It answers "end" with "ended" or "unusable". `hadGPU` is set if the same choice last gave WebGPU. */
export type Order =
  | { kind: "open"; choice: DeviceChoice; hadGPU: boolean }
  | { kind: "file"; file: WasmFile; content: ArrayBuffer }
  | { kind: "run"; job: Job; port: MessagePort }
  | { kind: "end" };

/** A message from the page to a run, on the port that came with its order. */
export type Command = { kind: "drawn"; count: number } | { kind: "slide"; title: string; value: number };
