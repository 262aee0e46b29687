import { bytesOf, elementTypes } from "./elements.js";
import { indexOfChoice } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";
import type { SolverType } from "./solving.js";
import type { Tilemat } from "./tilemat.js";
import type { Axis, DataOf, ScalarInput, WaitOptions } from "./types.js";

/** A sparse matrix as Go gives it. @internal */
export type SparseParts = [handle: number, rows: number, cols: number, entries: number, type: number];

/** The entries of a sparse matrix: `values[k]` is in row `i[k]` and column `j[k]`. Complex values are interleaved. */
export interface Triplets<T extends SolverType = SolverType> {
  i: Int32Array;
  j: Int32Array;
  values: DataOf<T>;
}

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

  /** @internal */
  constructor(session: Session, [handle, rows, cols, entries, type]: SparseParts) {
    super(session, handle);
    this.rows = rows;
    this.cols = cols;
    this.entries = entries;
    this.type = elementTypes[type] as T;
    session.scopes.adopt(this);
  }

  /** The counts of rows and columns. */
  get shape(): [rows: number, cols: number] {
    return [this.rows, this.cols];
  }

  /** The device that the matrix is on. */
  get device(): Tilemat {
    return this.session.owner;
  }

  #sparse(name: string, argument?: unknown): SparseMatrix<T> {
    return new SparseMatrix(this.session, this.session.call(name, this, argument) as SparseParts);
  }

  #dense(name: string, ...args: unknown[]): Matrix<T> {
    return this.session.call(name, this, ...args) as Matrix<T>;
  }

  /** Returns the product with a dense matrix, or with each member of a batch. */
  matMul(b: Matrix<T>): Matrix<T> {
    return this.#dense("sparse.matMul", b);
  }

  /** Returns the transpose. It is a copy, whose entries the host has to sort, so make it once. */
  t(): SparseMatrix<T> {
    return this.#sparse("sparse.t");
  }

  /** Returns the conjugate transpose, as a copy. */
  h(): SparseMatrix<T> {
    return this.#sparse("sparse.h");
  }

  /** Returns the sum, which has an entry wherever either matrix has one. */
  add(b: SparseMatrix<T>): SparseMatrix<T> {
    return this.#sparse("sparse.add", b);
  }

  /** Returns the matrix with each entry multiplied by s. */
  scale(s: ScalarInput<T>): SparseMatrix<T> {
    return this.#sparse("sparse.scale", s);
  }

  /** Returns the matrix with row i multiplied by element i of a column or row. */
  scaleRows(factors: Matrix<T>): SparseMatrix<T> {
    return this.#sparse("sparse.scaleRows", factors);
  }

  /** Returns the matrix with column j multiplied by element j of a column or row. */
  scaleCols(factors: Matrix<T>): SparseMatrix<T> {
    return this.#sparse("sparse.scaleCols", factors);
  }

  /** Returns the main diagonal as a dense column. */
  diagonal(): Matrix<T> {
    return this.#dense("sparse.diagonal");
  }

  /** Returns the sums along an axis, as a dense 1×1 matrix, column or row. */
  sum(axis: Axis = "all"): Matrix<T> {
    return this.#dense("sparse.sum", indexOfChoice("sparse.sum", ["all", "perRow", "perColumn"], axis));
  }

  /** Returns a dense matrix with the same elements. */
  toDense(): Matrix<T> {
    return this.#dense("sparse.toDense");
  }

  /** Waits for the matrix and returns its entries, by rows and within a row by columns. */
  async triplets(options?: WaitOptions): Promise<Triplets<T>> {
    const [i, j] = [new Int32Array(this.entries), new Int32Array(this.entries)];
    const values = await this.device.scope(() => this.#dense("sparse.triplets", bytesOf(i), bytesOf(j)).data(options));
    return { i, j, values };
  }

  /** Gives the shape, the type, the count of entries and the device. */
  override toString(): string {
    const what = `${this.rows}×${this.cols} sparse ${this.type} matrix with ${this.entries} entries`;
    return `${this.disposed ? "disposed " : ""}${what} on ${this.device.device.backend}`;
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
