import { CopyNotice, makePrintable, nextId, toPrimitive } from "./display.js";
import { bytesOf, elementTypes } from "./elements.js";
import { indexOfChoice } from "./errors.js";
import { placeIn, type ExplicitScope } from "./explicit-scope.js";
import type { Matrix } from "./matrix.js";
import { waitNames, warnOfUnknown } from "./options.js";
import { giveTo, ownerOf } from "./ownership.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";
import type { SolverType } from "./solving.js";
import type { Tilemat } from "./tilemat.js";
import type { Axis, ReadData, ScalarInput, UntypedMatrix, WaitOptions } from "./types.js";

/** A sparse matrix as Go gives it. @internal */
export type SparseParts = [handle: number, rows: number, cols: number, entries: number, type: number];

/** The entries of a sparse matrix: `values[k]` is in row `i[k]` and column `j[k]`. Complex values are interleaved. */
export interface Triplets<T extends SolverType = SolverType> {
  i: Int32Array<ArrayBuffer>;
  j: Int32Array<ArrayBuffer>;
  values: ReadData<T>;
}

const notCopied = new CopyNotice("a sparse matrix's values are on its device: use await a.triplets()");

/**
 * A handle on compressed rows on a device, which never change. Make one with `tm.sparse`, and dispose
 * it as you would a dense matrix. Its operations queue their work and return at once.
 */
export class SparseMatrix<T extends SolverType = SolverType> extends Resource {
  /** The count of rows. */
  readonly rows: number;
  /** The count of columns. */
  readonly cols: number;
  /** The count of elements that are stored. One of them may be 0. */
  readonly entries: number;
  /** The type of the elements. */
  readonly type: T;
  /** A browser's console shows the first five properties, and so this. @internal */
  readonly hint = "await a.triplets() for the values";
  /** @internal */
  readonly id = nextId();
  /** @internal */
  readonly notCopied = notCopied;

  /** @internal */
  constructor(session: Session, parts: SparseParts) {
    // Resource explains the mistake to one who writes new SparseMatrix(rows).
    super(session, (parts as SparseParts | undefined)?.[0] as number);
    const [, rows, cols, entries, type] = parts;
    this.rows = rows;
    this.cols = cols;
    this.entries = entries;
    this.type = elementTypes[type] as T;
    this.session.scopes.adopt(this);
  }

  /** The counts of rows and columns. */
  get shape(): [rows: number, cols: number] {
    return [this.rows, this.cols];
  }

  /** The device that the matrix is on. */
  get device(): Tilemat {
    return this.session.unproxied().owner;
  }

  /** Returns a second handle on the same entries, which belongs to the scope, as will all that is made from it. */
  in(scope: ExplicitScope): SparseMatrix<T> {
    return placeIn(scope, () => sparse(this, "sparse.in"));
  }

  /** Returns the product with a dense matrix, or with each member of a batch. */
  matMul(b: UntypedMatrix): Matrix;
  // The compiler infers an operator's type from the last overload.
  /** Returns the product with a dense matrix, or with each member of a batch. */
  matMul(b: Matrix<T>): Matrix<T>;
  matMul(b: Matrix): Matrix {
    return dense(this, "sparse.matMul", b);
  }

  /** Returns the transpose. It is a copy, whose entries the host has to sort, so make it once. */
  t(): SparseMatrix<T> {
    return sparse(this, "sparse.t");
  }

  /** Returns the conjugate transpose, as a copy. */
  h(): SparseMatrix<T> {
    return sparse(this, "sparse.h");
  }

  /** Returns the sum, which has an entry wherever either matrix has one. */
  add(b: SparseMatrix<T>): SparseMatrix<T> {
    return sparse(this, "sparse.add", b);
  }

  /** Returns the matrix with each entry multiplied by s. */
  scale(s: ScalarInput<T>): SparseMatrix<T> {
    return sparse(this, "sparse.scale", s);
  }

  /** Returns the matrix with row i multiplied by element i of a column or row. */
  scaleRows(factors: Matrix<T> | UntypedMatrix): SparseMatrix<T> {
    return sparse(this, "sparse.scaleRows", factors);
  }

  /** Returns the matrix with column j multiplied by element j of a column or row. */
  scaleCols(factors: Matrix<T> | UntypedMatrix): SparseMatrix<T> {
    return sparse(this, "sparse.scaleCols", factors);
  }

  /** Returns the main diagonal as a dense column. */
  diagonal(): Matrix<T> {
    return dense(this, "sparse.diagonal");
  }

  /** Returns the sums along an axis, as a dense 1×1 matrix, column or row. */
  sum(axis: Axis = "all"): Matrix<T> {
    return dense(this, "sparse.sum", indexOfChoice("sparse.sum", ["all", "perRow", "perColumn"], axis));
  }

  /** Returns a dense matrix with the same elements. */
  toDense(): Matrix<T> {
    return dense(this, "sparse.toDense");
  }

  /** Waits for the matrix and returns its entries, by rows and within a row by columns. */
  async triplets(options?: WaitOptions): Promise<Triplets<T>> {
    const [i, j] = [new Int32Array(this.entries), new Int32Array(this.entries)];
    const values = await this.device.scope(() => dense(this, "sparse.triplets", bytesOf(i), bytesOf(j)).data(warnOfUnknown("triplets", options, waitNames)));
    return { i, j, values };
  }

  /** Gives the shape, the type, the count of entries and the device. */
  override toString(): string {
    const what = `${this.rows}×${this.cols} sparse ${this.type} matrix with ${this.entries} entries`;
    return `${this.disposed ? "disposed " : ""}${what} on ${this.device.device.backend}`;
  }

  /** @internal */
  [Symbol.toPrimitive](wanted: string): string {
    return toPrimitive(this, wanted);
  }
}

makePrintable(SparseMatrix, "SparseMatrix");

/** Runs an operation that gives a sparse matrix. */
function sparse<T extends SolverType>(a: SparseMatrix<T>, name: string, argument?: unknown): SparseMatrix<T> {
  return giveTo(ownerOf([a, argument]), new SparseMatrix<T>(a.session, a.session.call(name, a, argument) as SparseParts));
}

/** Runs an operation that gives a dense matrix. */
function dense<T extends SolverType>(a: SparseMatrix<T>, name: string, ...args: unknown[]): Matrix<T> {
  return a.session.call(name, a, ...args) as Matrix<T>;
}
