import type { Matrix } from "./matrix.js";
import type { SolverType } from "./solving.js";

/** The real floating-point types. */
export type RealType = "float32" | "float64" | "float16";

/** The complex types, named for their size in bits as in Go and NumPy. */
export type ComplexType = "complex64" | "complex128";

/** The type of a matrix's elements. */
export type ElementType = RealType | ComplexType | "int32";

/** A complex number. */
export interface Complex {
  re: number;
  im: number;
}

/** An element as it is read. */
export type Scalar<T extends ElementType> = T extends ComplexType ? Complex : number;

/** An element as it may be given: a number also serves as a complex one. */
export type ScalarInput<T extends ElementType> = number | Scalar<T>;

/** The array that holds elements of a type. Complex ones are interleaved, and halves widened. */
export type DataOf<T extends ElementType> = T extends "float64" | "complex128"
  ? Float64Array
  : T extends "int32"
    ? Int32Array
    : Float32Array;

// With ArrayBuffer in place of any, a variable that a read has filled would refuse a plain
// Float32Array later. Bare, the any would make users' linters warn wherever they pass the array.
/* eslint-disable @typescript-eslint/no-explicit-any */
/** The array that a read returns. Its buffer is never a shared one, and `Blob`, `fetch` and `writeBuffer` take it. */
export type ReadData<T extends ElementType> = T extends "float64" | "complex128"
  ? Float64Array<any> & ArrayLike<number>
  : T extends "int32"
    ? Int32Array<any> & ArrayLike<number>
    : Float32Array<any> & ArrayLike<number>;
/* eslint-enable @typescript-eslint/no-explicit-any */

/** Elements as they may be given: in an array, or in any typed array. */
export type DataInput<T extends ElementType> = ArrayLike<ScalarInput<T>> | BigInt64Array | BigUint64Array;

/** The type that data has unless another is asked for: float32 for a plain array, and else one that holds its values. */
export type TypeOfData<Data> = unknown extends Data // It is `any`, as from JSON.parse.
  ? "float32"
  : Data extends Float64Array | Uint32Array | BigInt64Array | BigUint64Array
    ? "float64"
    : Data extends Int32Array | Int16Array | Int8Array | Uint16Array | Uint8Array | Uint8ClampedArray
      ? "int32"
      : Data extends { readonly [Symbol.toStringTag]: "Float16Array" }
        ? "float16"
        : "float32";

/**
 * A matrix that is declared as plain `Matrix`, so that its element type is checked only when the program
 * runs. One of a known type does not match, as it reads into only one kind of array.
 */
export type UntypedMatrix = Matrix & { readInto: (data: DataOf<ElementType>) => unknown };

/** The argument of an operation that takes only some types: a matrix of one of them, or a plain `Matrix`. */
export type Operand<T extends ElementType, Allowed extends ElementType = SolverType> = Matrix<T> & ({ readonly type: Allowed } | UntypedMatrix);

/** The several matrices that one operation gives, which `dispose()` or `using` disposes as one. */
export type Results<Matrices> = Matrices & {
  /** `dispose()` disposes all the matrices. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Typed as a function, it would keep results from being a Record<string, Matrix>.
  dispose: any;
  /** The same as `dispose`, for `using`. */
  [Symbol.dispose]: () => void;
};

/** The type of the real and imaginary parts of a type. */
export type PartOf<T extends ElementType> = T extends "complex64" ? "float32" : T extends "complex128" ? "float64" : T;

/** The complex type whose parts have a type. */
export type ComplexOf<T extends ElementType> = T extends "float32" ? "complex64" : T extends "float64" ? "complex128" : never;

/** The direction of a reduction, named by its result: 1×1, rows×1 or 1×cols. */
export type Axis = "all" | "perRow" | "perColumn";

/** A matrix norm: the root of the sum of squares, or the greatest sum of magnitudes in a column or in a row. */
export type NormKind = "frobenius" | "oneNorm" | "infNorm";

/** A distance between rows x and y: |x − y|, its square, or 1 − x·y/(|x|·|y|). */
export type Metric = "euclidean" | "squaredEuclidean" | "cosine";

/** The part of a convolution that is kept: all, the middle in the image's shape, or where one matrix lies within the other. */
export type ConvolveMode = "full" | "same" | "valid";

/** Options of reductions. */
export interface ReduceOptions {
  /** Treats NaN as a missing value. Without it, NaN spreads to the result. */
  skipNaN?: boolean | undefined;
  /** Makes `var` and `std` divide by the count less this: 1 gives the sample variance. */
  ddof?: number | undefined;
}

/** Options of sorting. */
export interface SortOptions {
  /** Puts the greatest elements first. NaN still goes last. */
  descending?: boolean | undefined;
}

/** Options of `topK`. */
export interface TopKOptions {
  /** Takes the least elements. */
  smallest?: boolean | undefined;
}

/** Options of `searchSorted`. */
export interface SearchOptions {
  /** Places a value after the elements that equal it. */
  right?: boolean | undefined;
}

/** What to pad with. Before 1, 2, 3, "edge" puts 1, 1; "reflect" 3, 2; "symmetric" 2, 1; and "wrap" 2, 3. */
export type PadMode = "constant" | "edge" | "reflect" | "symmetric" | "wrap";

/** Options of `pad`. */
export interface PadOptions {
  /** By default, "constant". */
  mode?: PadMode | undefined;
  /** The constant: by default, 0. */
  value?: number | undefined;
}

/** Options of comparing whole matrices. */
export interface CompareOptions {
  /** Makes NaN match NaN. */
  equalNaN?: boolean | undefined;
}

/** Options of `allClose`. */
export interface CloseOptions extends CompareOptions, WaitOptions {
  /** The tolerance relative to the second matrix: by default 10⁻⁵. */
  rtol?: number | undefined;
  /** The absolute tolerance: by default 10⁻⁸. */
  atol?: number | undefined;
}

/** Options of printing. */
export interface TextOptions {
  /** The count of significant digits: by default 6, or 4 for float16. */
  precision?: number | undefined;
  /** How many members, rows and columns are kept at each end: by default 5. */
  edgeItems?: number | undefined;
}

/** Options of whatever makes a matrix. */
export interface TypeOptions<T extends ElementType> {
  /** The element type. */
  type?: T | undefined;
}

/** Options of random numbers. */
export interface SeedOptions {
  /** From 0 to 2⁶⁴−1. Without one, each call gives other values. */
  seed?: number | bigint | undefined;
}

/** Options of random matrices. */
export interface RandomOptions<T extends ElementType> extends TypeOptions<T>, SeedOptions {}

/** Options of whatever returns a promise. */
export interface WaitOptions {
  /** Ends the wait: the promise then rejects with the signal's reason. Queued work still runs. */
  signal?: AbortSignal | undefined;
}

/** Options of long operations. */
export interface ProgressOptions extends WaitOptions {
  /** Is told from time to time how many of the steps are done. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Options of tuning. */
export interface TuneOptions extends ProgressOptions {
  /** About how long to search: by default 5. */
  seconds?: number | undefined;
  /** False keeps the tuning out of a page's localStorage, where `open` otherwise finds it. */
  store?: boolean | undefined;
}

/** What tuning found. */
export interface Tuning {
  /** What `open` takes as `tuning`, in this and every later release. It is empty for the CPU. */
  readonly text: string;
  /** "localStorage", or empty if the tuning was not stored, as in a worker or Node. */
  readonly storedIn: string;
  readonly results: readonly TuningResult[];
}

/** The outcome of tuning for one type and size. */
export interface TuningResult {
  readonly type: ElementType;
  /** The order of the square product that was timed. */
  readonly size: number;
  /** Describes the winner, as the tuning's text does. */
  readonly kernel: string;
  /** GFLOP/s with the built-in kernel, and with the winner. */
  readonly before: number;
  readonly after: number;
  /** How many kernels were tried, and how many of them did not compile or gave a wrong result. */
  readonly tried: number;
  readonly rejected: number;
}

/** What checking a device found. */
export interface DeviceCheck {
  readonly passed: boolean;
  /** Each check that gave a wrong result or an error. */
  readonly failures: readonly { readonly check: string; readonly problem: string }[];
  /** The device, its driver, its limits and the failures, as text for a bug report. */
  readonly report: string;
}

/** A WebGPU type where the program has WebGPU's declarations, and else any object. */
export type WebGPU<Name extends "GPU" | "GPUDevice" | "GPUBuffer"> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : object;

/** tilemat.wasm: its URL, its path in Node, its bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** Describes a device. */
export interface DeviceInfo {
  readonly backend: "webgpu" | "cpu";
  readonly name: string;
  /** In lower case, such as "nvidia"; empty if unknown. */
  readonly vendor: string;
  /** The vendor's name for the chip family; empty if unknown. */
  readonly architecture: string;
  /** The driver's version; empty if unknown. */
  readonly driver: string;
  readonly kind: "discrete GPU" | "integrated GPU" | "CPU" | "software GPU";
  /** Whether the hardware computes float64 itself. */
  readonly nativeFloat64: boolean;
  /** Whether the profile measures time: see `open({ timing })`. */
  readonly timing: boolean;
  /** The size of the largest matrix. */
  readonly maxMatrixBytes: number;
  /** The device's memory, or 0 if it does not say. */
  readonly memoryBytes: number;
}

/** A device that could be opened, or a back end that has none. */
export interface Candidate {
  /** The name that `open({ device })` takes. */
  readonly name: string;
  /** Why the default choice passes it over; empty for the one that it takes. */
  readonly reason: string;
  /** Absent for a back end that has no device. */
  readonly info?: DeviceInfo;
}

/** What a device has done since it was opened, or its profile cleared. */
export interface Profile {
  /** In order of name. */
  operations: OperationProfile[];
  /** The same launches by the kind of step, such as "gemm", "map" or "LU panel", in order of name. */
  primitives: Omit<OperationProfile, "calls">[];
  /** How often the host waited for a GPU: in reads, in `wait` and within solvers. */
  waits: number;
  waitMilliseconds: number;
  /** How many kernels were compiled. A browser does most of that in the background, during the waits. */
  compilations: number;
  compileMilliseconds: number;
  /** The kernels that are compiling now. Until none is, a general kernel may be standing in for a faster one. */
  compiling: number;
  liveBytes: number;
  peakBytes: number;
  liveBuffers: number;
}

/** The cost of all calls of one operation. */
export interface OperationProfile {
  name: string;
  calls: number;
  /** How many kernels ran. */
  launches: number;
  /** How many bytes they had to read and write. */
  bytes: number;
  /** Device time, if the device was opened with `timing`; complete after `wait`. */
  milliseconds: number;
}

/** Where a matrix lies on the GPU. Element (i, j) is number `offset + i·rowStride + j·colStride` of the buffer. */
export interface GPUBufferView {
  buffer: WebGPU<"GPUBuffer">;
  /** In elements, as the strides are. */
  offset: number;
  rowStride: number;
  colStride: number;
  /** Whether the buffer holds the conjugates of the elements. */
  conjugated: boolean;
}
