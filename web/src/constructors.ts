import { convert, convertData, isList, typeOfData } from "./conversion.js";
import { elementAt, seedWords, tabulate, typeNumber, typeOption } from "./elements.js";
import { TilematError, badArgument } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { isOptions, readOptions } from "./options.js";
import { fromPixels, type FromPixelsOptions, type PixelSource, type PixelType } from "./pixels.js";
import type { Session } from "./session.js";
import type { DataInput, DataOf, ElementType, RandomOptions, ScalarInput, SeedOptions, TypeOfData, TypeOptions } from "./types.js";

type Seed = number | bigint;

/** The methods that make matrices, on a device or in an explicit scope. The type is float32 unless an option says otherwise. */
export abstract class Constructors {
  /** @internal */
  readonly session: Session;

  /** @internal */
  constructor(session: Session) {
    this.session = session.unproxied();
  }

  /** Returns what `make` makes. A scope overrides this to own it. @internal */
  place<R>(_operation: string, make: () => R): R {
    return make();
  }

  /** Returns a matrix with a copy of rows, which must be of one length, rounded to its type. A flat array gives a column. */
  matrix<T extends ElementType = "float32">(
    rows: readonly ArrayLike<ScalarInput<NoInfer<T>>>[],
    options?: TypeOptions<T>,
  ): Matrix<T>;
  /** Returns a column with a copy of a vector. Its type follows the array, as in {@link fromData}. */
  matrix<Data extends DataInput<"float64">>(vector: Data, options?: { type?: undefined }): Matrix<TypeOfData<Data>>;
  /** Returns a copy of a vector, as a column, or of rows in any arrays, rounded to a type. */
  matrix<T extends ElementType = "float32">(data: DataInput<NoInfer<T>> | readonly DataInput<NoInfer<T>>[], options?: TypeOptions<T>): Matrix<T>; // eslint-disable-line @typescript-eslint/unified-signatures -- The released signature stays.
  matrix(rows: ArrayLike<unknown>, options?: TypeOptions<ElementType>): Matrix {
    if (!isList(rows)) throw badArgument("matrix", "an array of rows, or of numbers (for a picture, use fromPixels)", rows);
    if (Array.isArray(rows) && (rows.length === 0 || isList(rows[0]))) {
      return tabulated(this, "matrix", options, rows.length, countColumns(rows), (i, j) => elementAt(rows[i] as unknown[], j));
    }
    const asked = typeOption("matrix", options);
    const type = asked ?? typeOfData(rows);
    return call(this, "matrix", typeNumber("matrix", type), rows.length, 1, convert("matrix", type, rows, Boolean(asked), false));
  }

  /** Returns the matrix whose element (i, j) is f(i, j). It calls f in row-major order before it returns. */
  generate<T extends ElementType = "float32">(
    rows: number,
    cols: number,
    f: (i: number, j: number) => ScalarInput<NoInfer<T>>,
    options?: TypeOptions<T>,
  ): Matrix<T> {
    if (typeof f !== "function") throw badArgument("generate", "a function", f);
    return tabulated(this, "generate", options, rows, cols, f);
  }

  /**
   * Returns a matrix with a copy of data, which is in row-major order. Its type
   * follows the array, unless one is asked for: the data is then rounded to it.
   * For a complex type, a typed array holds interleaved real and imaginary parts.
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
  /** Returns a matrix with a copy of row-major data: float32 for a plain array, and else a type that holds the array's values. */
  fromData<Data extends DataInput<"float64">>(rows: number, cols: number, data: Data, options?: { type?: undefined }): Matrix<TypeOfData<Data>>;
  /** Returns a matrix with a copy of row-major data from any array, rounded to a type. */
  fromData<T extends ElementType>(rows: number, cols: number, data: DataInput<NoInfer<T>>, options: TypeOptions<T>): Matrix<T>;
  fromData(rows: number, cols: number, data: unknown, options?: TypeOptions<ElementType>): Matrix {
    const asked = typeOption("fromData", options);
    const type = asked ?? typeOfData(data);
    return call(this, "fromData", typeNumber("fromData", type), rows, cols, convertData("fromData", type, Boolean(asked), data, rows, cols));
  }

  /**
   * Returns the levels of a picture, from 0 to 1, or to 255 in int32, with a row for each row of
   * pixels. By default it is a batch of three members: red, green and blue.
   */
  fromPixels<T extends PixelType = "float32">(source: PixelSource, options?: FromPixelsOptions<T>): Matrix<T> {
    return this.place("fromPixels", () => fromPixels(this.session.unproxied().owner, source, options) as Matrix<T>);
  }

  /** Returns a matrix of zeros. */
  zeros<T extends ElementType = "float32">(rows: number, cols: number, options?: TypeOptions<T>): Matrix<T> {
    return make(this, "zeros", options, rows, cols);
  }

  /** Returns a matrix of ones. */
  ones<T extends ElementType = "float32">(rows: number, cols: number, options?: TypeOptions<T>): Matrix<T> {
    return make(this, "ones", options, rows, cols);
  }

  /** Returns a matrix with v at every element. */
  full<T extends ElementType = "float32">(
    rows: number,
    cols: number,
    v: ScalarInput<NoInfer<T>>,
    options?: TypeOptions<T>,
  ): Matrix<T> {
    return make(this, "full", options, rows, cols, v);
  }

  /** Returns the n×n identity matrix. */
  identity<T extends ElementType = "float32">(n: number, options?: TypeOptions<T>): Matrix<T> {
    return make(this, "identity", options, n);
  }

  /** Returns the column of start, start + step and so on, up to but not including stop. */
  arange<T extends ElementType = "float32">(start: number, stop: number, step = 1, options?: TypeOptions<T>): Matrix<T> {
    return make(this, "arange", options, start, stop, step);
  }

  /** Returns a column of n evenly spaced values. The first is exactly start and, if n > 1, the last exactly stop. */
  linspace<T extends ElementType = "float32">(start: number, stop: number, n: number, options?: TypeOptions<T>): Matrix<T> {
    return make(this, "linspace", options, start, stop, n);
  }

  /**
   * Returns values drawn evenly from [0, 1): in both parts if complex, and from all values if int32. A seed
   * gives the same bits on every back end, and in Go. Without one, each call gives other values.
   */
  randomUniform<T extends ElementType = "float32">(rows: number, cols: number, options?: RandomOptions<T>): Matrix<T>;
  /** The same, with the seed as an argument. */
  randomUniform<T extends ElementType = "float32">(rows: number, cols: number, seed?: number | bigint, options?: TypeOptions<T>): Matrix<T>;
  randomUniform(rows: number, cols: number, seed?: unknown, options?: unknown): Matrix {
    return random(this, "randomUniform", rows, cols, seed, options);
  }

  /** Returns normally distributed values of mean 0 and variance 1. A seed fixes them to within rounding. */
  randomNormal<T extends ElementType = "float32">(rows: number, cols: number, options?: RandomOptions<T>): Matrix<T>;
  /** The same, with the seed as an argument. */
  randomNormal<T extends ElementType = "float32">(rows: number, cols: number, seed?: number | bigint, options?: TypeOptions<T>): Matrix<T>;
  randomNormal(rows: number, cols: number, seed?: unknown, options?: unknown): Matrix {
    return random(this, "randomNormal", rows, cols, seed, options);
  }

  /** Returns a column of the numbers from 0 to n−1, in a random order, which a seed fixes for every back end. */
  randomPermutation(n: number, options?: SeedOptions): Matrix<"int32">;
  /** The same, with the seed as an argument. */
  randomPermutation(n: number, seed?: number | bigint): Matrix<"int32">; // eslint-disable-line @typescript-eslint/unified-signatures -- The released signature stays.
  randomPermutation(n: number, seed?: Seed | SeedOptions): Matrix {
    const name = "randomPermutation";
    return call(this, name, n, ...seedWords(name, isOptions(seed) ? readOptions(name, seed, ["seed"]).seed : seed));
  }

  /** Returns a batch of copies of the matrices, which have one shape. A batch among them gives all its members. */
  stack<T extends ElementType>(...matrices: Matrix<T>[]): Matrix<T> {
    return call(this, "stack", matrices);
  }
}

/** Runs a constructor of Go's. */
function call<T extends ElementType>(on: Constructors, operation: string, ...args: unknown[]): Matrix<T> {
  return on.place(operation, () => on.session.call(operation, ...args) as Matrix<T>);
}

/** Runs a constructor of Go's that takes the type first. */
function make<T extends ElementType>(on: Constructors, operation: string, options: unknown, ...args: unknown[]): Matrix<T> {
  return call(on, operation, typeNumber(operation, typeOption(operation, options) ?? "float32"), ...args);
}

/** Makes the matrix whose elements a function gives. */
function tabulated<T extends ElementType>(
  on: Constructors,
  operation: string,
  options: unknown,
  rows: number,
  cols: number,
  element: (i: number, j: number) => unknown,
): Matrix<T> {
  const type = typeOption(operation, options) ?? "float32";
  return call(on, operation, typeNumber(operation, type), rows, cols, tabulate(operation, type, rows, cols, element));
}

/** Makes a random matrix. The options may stand in the place of the seed, and hold it. */
function random(on: Constructors, operation: string, rows: number, cols: number, third: unknown, fourth: unknown): Matrix {
  const inOptions = isOptions(third) && fourth === undefined;
  const options = (inOptions ? third : fourth) as RandomOptions<ElementType> | null | undefined;
  const seeded = !inOptions && third !== undefined;
  const type = typeOption(operation, options, seeded ? ["type"] : ["type", "seed"]) ?? "float32";
  return call(on, operation, typeNumber(operation, type), rows, cols, ...seedWords(operation, seeded ? (third as Seed) : options?.seed));
}

/** Returns the length that all rows must have. */
function countColumns(rows: unknown[]): number {
  let cols: number | undefined;
  for (const [i, row] of rows.entries()) {
    if (!isList(row)) throw badArgument("matrix", `row ${i} to be an array`, row);
    const { length } = row;
    cols ??= length;
    if (length !== cols) throw new TilematError("shape", `matrix: row ${i} has ${length} elements, and row 0 has ${cols}`);
  }
  return cols ?? 0;
}
