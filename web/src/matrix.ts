import { convertData } from "./conversion.js";
import { CopyNotice, makePrintable, nextId, toPrimitive } from "./display.js";
import { allocate, bytesOf, checkData, elementTypes, elementsOf, typeNumber, typeOption } from "./elements.js";
import { TilematError, badArgument } from "./errors.js";
import { placeIn, type ExplicitScope } from "./explicit-scope.js";
import { Operations } from "./operations.js";
import { isOptions, waitNames, warnOfUnknown } from "./options.js";
import { draw } from "./pixels-draw.js";
import { toPixels, type Declared, type PixelOptions, type Pixels } from "./pixels.js";
import { Session } from "./session.js";
import type { Tilemat } from "./tilemat.js";
import type {
  CloseOptions,
  CompareOptions,
  ComplexOf,
  DataInput,
  DataOf,
  ElementType,
  GPUBufferView,
  PartOf,
  ReadData,
  Scalar,
  ScalarInput,
  TypeOptions,
  WaitOptions,
} from "./types.js";

const batch = Symbol("isBatch");
const notCopied = new CopyNotice("a matrix's values are on its device: use await m.data() or await m.toArray()");

/**
 * A handle on a dense matrix on a device. Make one with {@link Tilemat.matrix}
 * or another constructor.
 *
 * Operations queue their work and return a new matrix at once, or throw a
 * {@link TilematError}. None consumes its arguments. A 1×n, m×1 or 1×1 operand
 * of an element-wise operation is broadcast. Indices start at 0.
 *
 * A matrix may be a batch of several members of one shape: see {@link batched}.
 * Operations then work on each member, and reads give one member after another.
 */
export class Matrix<T extends ElementType = ElementType> extends Operations<T> {
  /** The count of rows. */
  readonly rows: number;
  /** The count of columns. */
  readonly cols: number;
  /** The count of members, which is 1 unless this is a batch. */
  readonly count: number;
  /** The type of the elements. */
  readonly type: T;
  /** Set by a solver whose answer this is, if it may have no correct digit. */
  declare warning?: TilematError;
  /** A browser's console shows the first five properties, and so this. @internal */
  readonly hint = "await m.toArray() for the values";
  /** @internal */
  readonly id = nextId();
  /** @internal */
  readonly notCopied = notCopied;
  /** @internal */
  readonly [batch]: boolean;

  /** @internal */
  constructor(session: Session, handle: number, rows: number, cols: number, type: number, batchCount: number) {
    super(session, handle);
    this.rows = rows;
    this.cols = cols;
    this.type = elementTypes[type] as T;
    this[batch] = batchCount >= 0;
    this.count = this[batch] ? batchCount : 1;
  }

  /** Reports whether this is a batch. A batch of one member, or of none, is still a batch. */
  isBatch(): boolean {
    return this[batch];
  }

  /** The counts of rows and columns: of a batch, those of a member. */
  get shape(): [rows: number, cols: number] {
    return [this.rows, this.cols];
  }

  /** The distances in storage, in elements, from a row to the next and from a column to the next. */
  get strides(): [row: number, col: number] {
    return this.session.call("strides", this) as [number, number];
  }

  /** The device that the matrix is on. */
  get device(): Tilemat {
    return this.session.unproxied().owner;
  }

  /** Waits for the matrix and returns its elements in row-major order, in an array of the caller's own. */
  data(options?: WaitOptions): Promise<ReadData<T>>;
  /** The same, under the wider type that arguments have. */
  data(options?: WaitOptions): Promise<DataOf<T>>;
  async data(options?: WaitOptions): Promise<DataOf<T>> {
    const data = allocate("data", this.type, this.count * this.rows * this.cols);
    await this.session.start("data", warnOfUnknown("data", options, waitNames), this, bytesOf(data));
    return data;
  }

  /** The same as {@link data}, into an array of just the right length. After a rejection, the array may hold anything. */
  async readInto(data: DataOf<T>, options?: WaitOptions): Promise<void> {
    checkData("readInto", this.type, this.rows, this.cols, data, this.count);
    await this.session.start("data", warnOfUnknown("readInto", options, waitNames), this, bytesOf(data));
  }

  /** Waits for the matrix and returns its rows: of a batch, those of one member after another. */
  async toArray(options?: WaitOptions): Promise<Scalar<T>[][]> {
    const values = [...(await this.values(options))];
    return Array.from({ length: this.count * this.rows }, (_, i) => values.slice(i * this.cols, (i + 1) * this.cols));
  }

  /** Waits for the matrix and returns an iterator over its elements in row-major order. */
  async values(options?: WaitOptions): Promise<IterableIterator<Scalar<T>>> {
    return elementsOf(this.type, await this.data(options)) as IterableIterator<Scalar<T>>;
  }

  /** Stores data, which is in row-major order. On a view, it writes a block. */
  setData(data: DataOf<T>): void;
  /** Stores a plain array, rounded to the matrix's type, or any typed array whose values that type holds. */
  setData(data: DataInput<T>): void; // eslint-disable-line @typescript-eslint/unified-signatures -- The released signature stays.
  setData(data: unknown): void {
    this.session.call("setData", this, convertData("setData", this.type, false, data, this.rows, this.cols, this.count));
  }

  /** Returns a second handle on the same elements, which belongs to the scope, as will all that is made from it. */
  in(scope: ExplicitScope): Matrix<T> {
    return placeIn(scope, () => this.session.call("in", this) as Matrix<T>);
  }

  /**
   * Waits to report whether |m − b| ≤ atol + rtol·|b| at every element, with broadcasting. By default rtol
   * is 10⁻⁵ and atol 10⁻⁸, as in NumPy. An infinity is close only to itself.
   */
  allClose(b: Matrix<T>, options?: CloseOptions): Promise<boolean>;
  /** The same, with the tolerances as arguments. */
  allClose(b: Matrix<T>, rtol?: number, atol?: number, options?: CompareOptions & WaitOptions): Promise<boolean>;
  allClose(b: Matrix<T>, second?: number | CloseOptions, third?: number, fourth?: CloseOptions): Promise<boolean> {
    const inOptions = isOptions(second);
    const options = warnOfUnknown("allClose", inOptions ? second : fourth, [...(inOptions ? ["rtol", "atol"] : []), "equalNaN", "signal"]);
    const { rtol = 1e-5, atol = 1e-8 } = inOptions ? second : { rtol: second, atol: third };
    return this.session.start("allClose", options, this, b, rtol, atol, options?.equalNaN);
  }

  /** Returns a copy on a device, which may be another. */
  async to(device: Tilemat, options?: WaitOptions): Promise<Matrix<T>> {
    return sessionOf("to", device).start("to", warnOfUnknown("to", options, waitNames), this);
  }

  /**
   * Computes the product with b on another device, and returns it on this
   * matrix's own. What is too large for that device goes through it panel by panel.
   */
  async matMulOn(device: Tilemat, b: Matrix<T>, options?: WaitOptions): Promise<Matrix<T>> {
    return this.session.start("matMulOn", warnOfUnknown("matMulOn", options, waitNames), this, sessionOf("matMulOn", device).device, b);
  }

  /**
   * Returns the elements in another type, rounded to nearest. To int32 it
   * truncates and saturates, and NaN gives 0. It does not drop an imaginary
   * part: that takes {@link real}.
   */
  convert<U extends ElementType>(type: U): Matrix<U> {
    return this.session.call("convert", this, typeNumber("convert", type)) as Matrix<U>;
  }

  /** Returns a where this mask is not 0, and b elsewhere. */
  select(a: Matrix<T> | ScalarInput<T>, b: Matrix<T> | ScalarInput<T>): Matrix<T>;
  /** An int32 mask selects among matrices of any type. A number beside a matrix takes its type. */
  select<U extends ElementType>(
    this: Matrix<"int32">,
    a: Matrix<U> | ScalarInput<NoInfer<U>>,
    b: Matrix<U> | ScalarInput<NoInfer<U>>,
  ): Matrix<U>;
  select(a: unknown, b: unknown): Matrix {
    return this.session.call("select", this, a, b) as Matrix;
  }

  /** Returns the real parts. */
  real(): Matrix<PartOf<T>> {
    return this.session.call("real", this) as Matrix<PartOf<T>>;
  }

  /** Returns the imaginary parts. */
  imag(): Matrix<PartOf<T>> {
    return this.session.call("imag", this) as Matrix<PartOf<T>>;
  }

  /** Returns the complex matrix with these real parts, and the imaginary parts im. */
  complex(im: Matrix<T>): Matrix<ComplexOf<T>> {
    return this.session.call("complex", this, im) as Matrix<ComplexOf<T>>;
  }

  /**
   * Returns, for each of a row or column of indices, a row of n elements that
   * is 1 at the index and 0 elsewhere. Indices are checked as in {@link gatherRows}.
   */
  oneHot<U extends ElementType = "float32">(this: Matrix<"int32">, n: number, options?: TypeOptions<U>): Matrix<U> {
    const type = typeOption("oneHot", options) ?? "float32";
    return this.session.call("oneHot", this, typeNumber("oneHot", type), n) as Matrix<U>;
  }

  /**
   * Waits for the matrix and returns it as a picture: in gray, or in colour if it is a batch of
   * red, green, blue and perhaps alpha. A pixel with a NaN is transparent.
   */
  toPixels(options?: PixelOptions): Promise<Declared<"ImageData", Pixels<Uint8ClampedArray<ArrayBuffer>>>> {
    return toPixels(this, options) as Promise<ImageData>;
  }

  /**
   * Gives a canvas the matrix's size, and draws the picture of {@link toPixels} through its 2d
   * context. In a browser, a matrix on the GPU stays there: nothing is read back.
   */
  draw(canvas: Declared<"HTMLCanvasElement" | "OffscreenCanvas", object>, options?: PixelOptions): Promise<void> {
    return draw(this, canvas, options);
  }

  /**
   * Submits the queued work and hands over the matrix's place on the GPU, for a
   * renderer on {@link Tilemat.gpuDevice} to bind as storage or copy from. Do
   * not destroy the buffer, nor use it once the matrix is disposed.
   */
  gpuBuffer(): GPUBufferView {
    return this.session.call("gpuBuffer", this) as GPUBufferView;
  }

  /** Gives the shape, type and device, and never waits. {@link text} gives the values. */
  override toString(): string {
    const kind = `${this.rows}×${this.cols} ${this.type}`;
    const what = this[batch] ? `batch of ${this.count} ${kind} matrices` : `${kind} matrix`;
    return `${this.disposed ? "disposed " : ""}${what} on ${this.device.device.backend}`;
  }

  /** @internal */
  [Symbol.toPrimitive](wanted: string): string {
    return toPrimitive(this, wanted);
  }
}

makePrintable(Matrix, "Matrix");

function sessionOf(operation: string, device: unknown): Session {
  // A matrix and a scope have a session too.
  const { session, linalg } = Object(device) as Partial<Tilemat>;
  if (!(session instanceof Session) || !linalg) throw badArgument(operation, "a device that open returned", device);
  session.checkOpen(operation);
  return session;
}
