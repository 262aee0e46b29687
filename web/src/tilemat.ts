import { Blas } from "./blas.gen.js";
import { checkData, bytesForGo, seedWords, tabulate, typeNumber, typeOfData, typeOption } from "./elements.js";
import { TilematError, badArgument } from "./errors.js";
import { FFT } from "./fft.js";
import { Linalg } from "./linalg.js";
import { IO } from "./io.js";
import type { Matrix } from "./matrix.js";
import { fromPixels, type FromPixelsOptions, type PixelSource, type PixelType } from "./pixels.js";
import { makeDisposable } from "./resource.js";
import type { Scope } from "./scope.js";
import type { Session } from "./session.js";
import { runSolver, type SolverOptions } from "./solvers.js";
import { Sparse } from "./sparse.js";
import type {
  Candidate,
  DataOf,
  DeviceCheck,
  DeviceInfo,
  ElementType,
  Profile,
  ScalarInput,
  TuneOptions,
  Tuning,
  TypeOptions,
  WaitOptions,
  WebGPU,
} from "./types.js";

/** An open device, which makes matrices. Their type is float32 unless an option says otherwise. */
export class Tilemat {
  /** @internal */
  readonly session: Session;
  /** What the device is. `passedOver` says why `open` took no other, and is empty if it was given a name. */
  readonly device: DeviceInfo & { readonly passedOver: readonly Candidate[] };
  /** The GPUDevice that the work runs on, to share with a renderer; undefined on the CPU. */
  readonly gpuDevice: WebGPU<"GPUDevice"> | undefined;
  /** The BLAS routines. */
  readonly blas: Blas;
  /** The factorizations and solvers. */
  readonly linalg: Linalg;
  /** The Fourier transforms. */
  readonly fft: FFT;
  /** The sparse matrices and iterative solvers. */
  readonly sparse: Sparse;
  /** Reads and writes files: .npy, .npz, Matrix Market and delimited text. */
  readonly io: IO = new IO(this);

  /** @internal */
  constructor(session: Session, device: Tilemat["device"], gpuDevice: Tilemat["gpuDevice"]) {
    this.session = session;
    this.device = device;
    this.gpuDevice = gpuDevice;
    this.blas = new Blas(session);
    this.linalg = new Linalg(session);
    this.fft = new FFT(session);
    this.sparse = new Sparse(session);
    session.owner = this;
  }

  /** Returns a matrix with a copy of rows, which must be of one length, rounded to its type. */
  matrix<T extends ElementType = "float32">(
    rows: readonly ArrayLike<ScalarInput<NoInfer<T>>>[],
    options?: TypeOptions<T>,
  ): Matrix<T> {
    const cols = countColumns(rows);
    return this.#tabulate("matrix", rows.length, cols, (i, j) => rows[i]?.[j], options);
  }

  /** Returns the matrix whose element (i, j) is f(i, j). It calls f in row-major order before it returns. */
  generate<T extends ElementType = "float32">(
    rows: number,
    cols: number,
    f: (i: number, j: number) => ScalarInput<NoInfer<T>>,
    options?: TypeOptions<T>,
  ): Matrix<T> {
    if (typeof f !== "function") throw badArgument("generate", "a function", f);
    return this.#tabulate("generate", rows, cols, f, options);
  }

  #tabulate<T extends ElementType>(
    operation: string,
    rows: number,
    cols: number,
    element: (i: number, j: number) => unknown,
    options?: TypeOptions<T>,
  ): Matrix<T> {
    const type = typeOption(operation, options) ?? "float32";
    const number = typeNumber(operation, type);
    return this.session.call(operation, number, rows, cols, tabulate(operation, type, rows, cols, element)) as Matrix<T>;
  }

  /**
   * Returns a matrix with a copy of data, which is in row-major order. Its type
   * follows the array. Ask for a complex type to read the data as interleaved
   * real and imaginary parts, and for float16 to round a Float32Array.
   */
  fromData<T extends "float32" | "complex64" | "float16" = "float32">(
    rows: number,
    cols: number,
    data: Float32Array,
    options?: TypeOptions<T>,
  ): Matrix<T>;
  /** Returns a float64 matrix with a copy of row-major data, or a complex128 one if it is interleaved. */
  fromData<T extends "float64" | "complex128" = "float64">(
    rows: number,
    cols: number,
    data: Float64Array,
    options?: TypeOptions<T>,
  ): Matrix<T>;
  /** Returns an int32 matrix with a copy of row-major data. */
  fromData(rows: number, cols: number, data: Int32Array, options?: TypeOptions<"int32">): Matrix<"int32">;
  /** Returns a matrix of the given type, with a copy of row-major data. */
  fromData<T extends ElementType>(rows: number, cols: number, data: DataOf<T>, options: { type: T }): Matrix<T>;
  fromData(rows: number, cols: number, data: DataOf<ElementType>, options?: TypeOptions<ElementType>): Matrix {
    const type = typeOption("fromData", options) ?? typeOfData("fromData", data);
    const number = typeNumber("fromData", type);
    checkData("fromData", type, rows, cols, data);
    return this.session.call("fromData", number, rows, cols, bytesForGo(type, data)) as Matrix;
  }

  #make<T extends ElementType>(operation: string, options: TypeOptions<T> | undefined, ...args: unknown[]): Matrix<T> {
    const type = typeOption(operation, options) ?? "float32";
    return this.session.call(operation, typeNumber(operation, type), ...args) as Matrix<T>;
  }

  /**
   * Returns the levels of a picture, from 0 to 1, or to 255 in int32, with a row for each row of
   * pixels. By default it is a batch of three members: red, green and blue.
   */
  fromPixels<T extends PixelType = "float32">(source: PixelSource, options?: FromPixelsOptions<T>): Matrix<T> {
    return fromPixels(this, source, options) as Matrix<T>;
  }

  /** Returns a matrix of zeros. */
  zeros<T extends ElementType = "float32">(rows: number, cols: number, options?: TypeOptions<T>): Matrix<T> {
    return this.#make("zeros", options, rows, cols);
  }

  /** Returns a matrix of ones. */
  ones<T extends ElementType = "float32">(rows: number, cols: number, options?: TypeOptions<T>): Matrix<T> {
    return this.#make("ones", options, rows, cols);
  }

  /** Returns a matrix with v at every element. */
  full<T extends ElementType = "float32">(
    rows: number,
    cols: number,
    v: ScalarInput<NoInfer<T>>,
    options?: TypeOptions<T>,
  ): Matrix<T> {
    return this.#make("full", options, rows, cols, v);
  }

  /** Returns the n×n identity matrix. */
  identity<T extends ElementType = "float32">(n: number, options?: TypeOptions<T>): Matrix<T> {
    return this.#make("identity", options, n);
  }

  /** Returns the column of start, start + step and so on, up to but not including stop. */
  arange<T extends ElementType = "float32">(start: number, stop: number, step = 1, options?: TypeOptions<T>): Matrix<T> {
    return this.#make("arange", options, start, stop, step);
  }

  /** Returns a column of n evenly spaced values. The first is exactly start and, if n > 1, the last exactly stop. */
  linspace<T extends ElementType = "float32">(start: number, stop: number, n: number, options?: TypeOptions<T>): Matrix<T> {
    return this.#make("linspace", options, start, stop, n);
  }

  /**
   * Returns values drawn evenly from [0, 1): in both parts if complex, and from
   * all values if int32. A seed gives the same bits on every back end, and in Go.
   */
  randomUniform<T extends ElementType = "float32">(
    rows: number,
    cols: number,
    seed: number | bigint,
    options?: TypeOptions<T>,
  ): Matrix<T> {
    return this.#make("randomUniform", options, rows, cols, ...seedWords("randomUniform", seed));
  }

  /** Returns normally distributed values of mean 0 and variance 1. A seed fixes them to within rounding. */
  randomNormal<T extends ElementType = "float32">(
    rows: number,
    cols: number,
    seed: number | bigint,
    options?: TypeOptions<T>,
  ): Matrix<T> {
    return this.#make("randomNormal", options, rows, cols, ...seedWords("randomNormal", seed));
  }

  /** Returns a column of the numbers from 0 to n−1, in an order that a seed fixes for every back end. */
  randomPermutation(n: number, seed: number | bigint): Matrix<"int32"> {
    return this.session.call("randomPermutation", n, ...seedWords("randomPermutation", seed)) as Matrix<"int32">;
  }

  /** Returns a batch of copies of the matrices, which have one shape. A batch among them gives all its members. */
  stack<T extends ElementType>(...matrices: Matrix<T>[]): Matrix<T> {
    return this.session.call("stack", matrices) as Matrix<T>;
  }

  /**
   * Runs a synchronous function, then disposes every matrix that was made on
   * this device meanwhile, but for those that it returns (alone, or within
   * arrays and objects) or keeps. These pass to the scope around it, if any.
   * A read that has started may outlive the scope: return its promise.
   */
  scope<R>(body: (scope: Scope) => R): R {
    return this.session.scopes.run(body);
  }

  /** Resolves when all queued work is done. */
  wait(options?: WaitOptions): Promise<void> {
    return this.session.start("device.wait", options);
  }

  /** Returns what the device has done, and the memory in use, without waiting. */
  profile(): Profile {
    return this.session.call("profile") as Profile;
  }

  /** Forgets all operations, and restarts the peak from what is live. */
  clearProfile(): void {
    this.session.call("clearProfile");
  }

  /**
   * Spends a few seconds on finding the product kernels that are fastest on this
   * GPU, and uses them from then on. Products may round differently afterwards.
   * On the CPU it does nothing.
   */
  tune(options?: TuneOptions): Promise<Tuning> {
    return this.session.start("tune", options, options?.seconds, options?.store);
  }

  /**
   * Runs every family of kernels on this device and on the CPU, and compares the
   * results. It takes under a minute. A wrong result is a failure in what it
   * resolves to, not a rejection.
   */
  async check(options?: SolverOptions): Promise<DeviceCheck> {
    const { navigator } = globalThis as { navigator?: { userAgent?: string } };
    const found = {} as DeviceCheck;
    await runSolver(this.session, "check", options, {}, () => [navigator?.userAgent ?? "", found]);
    return found;
  }

  /** Releases the device and all its matrices. Pending reads reject. Closing twice does nothing. */
  close(): void {
    this.session.close();
  }

  /** The same as {@link close}, for `using`. */
  declare [Symbol.dispose]: () => void;
}

makeDisposable(Tilemat, (tm) => {
  tm.close();
});

/** Returns the length that all rows must have. */
function countColumns(rows: unknown): number {
  if (!Array.isArray(rows)) throw badArgument("matrix", "an array of rows", rows);
  let cols: number | undefined;
  for (const [i, row] of rows.entries()) {
    if (!Array.isArray(row) && !ArrayBuffer.isView(row)) throw badArgument("matrix", `row ${i} to be an array`, row);
    const { length } = row as ArrayLike<unknown>;
    cols ??= length;
    if (length !== cols) throw new TilematError("shape", `matrix: row ${i} has ${length} elements, and row 0 has ${cols}`);
  }
  return cols ?? 0;
}
