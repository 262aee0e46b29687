import { Decompositions } from "./decompositions.js";
import { CholeskyFactorization, LUFactorization, QRFactorization } from "./factorization.js";
import type { TilematError } from "./errors.js";
import type { Matrix } from "./matrix.js";
import {
  type Determinant,
  type EighOptions,
  type FullOptions,
  type LogDet,
  type RankOptions,
  type SolverType,
  type SymmetricOptions,
  withWarning,
  withWarnings,
  detOf,
  logDetOf,
  startFull,
  startSolver,
  startSymmetric,
} from "./solving.js";
import type { ProgressOptions, Scalar } from "./types.js";

/**
 * The factorizations and solvers of a device, as `tm.linalg`.
 *
 * Each works on the values that its arguments have at the call, and stops
 * promptly when its `signal` aborts. It rejects with the code `notFinite` for NaN
 * or an infinity in an argument or the result, and `singular`, `notSymmetric` or
 * `notPositiveDefinite` for a matrix that lacks what it needs. What it resolves
 * with belongs to no scope.
 *
 * Each works on every member of a batch. A member that fails does not reject: it is NaN in
 * the results, whose `warning` lists the `members`. A method that resolves with a number
 * refuses a batch, and has a twin such as {@link detEach} that gives a batch of 1×1.
 */
export class Linalg extends Decompositions {
  /** Returns the x with a·x = b, for a square a. If a is nearly singular, `x.warning` is set. */
  async solve<T extends SolverType>(a: Matrix<T>, b: Matrix<NoInfer<T>>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "solve", options, a, b));
  }

  /** Returns a⁻¹, with its `warning` set if a is nearly singular. */
  async inverse<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "inverse", options, a));
  }

  /**
   * Returns the x that minimizes ‖a·x − b‖, and where many do, the shortest. The
   * matrix may have any shape. `x.rank` is its rank, judged with its columns scaled alike.
   * A batch has no one rank, and so NaN there: see {@link rankEach}.
   */
  async lstsq<T extends SolverType>(
    a: Matrix<T>,
    b: Matrix<NoInfer<T>>,
    options?: RankOptions,
  ): Promise<Matrix<T> & { readonly rank: number }> {
    const [x, more] = await startSolver<[Matrix<T>, (number | TilematError)?]>(this.session, "lstsq", options, a, b);
    if (typeof more === "number") return Object.assign(x, { rank: more });
    return Object.assign(withWarning<T>(more ? [x, more] : [x]), { rank: NaN });
  }

  /** Returns the Moore–Penrose pseudo-inverse. */
  async pinv<T extends SolverType>(a: Matrix<T>, options?: RankOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "pinv", options, a));
  }

  /** Returns the determinant. That of a large matrix often overflows, where {@link logDet} does not. */
  async det<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Scalar<T>> {
    const determinant = await startSolver<Determinant>(this.session, "det", options, a);
    return detOf(a.type, determinant);
  }

  /** Returns the determinant as its sign and the logarithm of its magnitude. */
  async logDet<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<LogDet<T>> {
    const determinant = await startSolver<Determinant>(this.session, "det", options, a);
    return logDetOf(a.type, determinant);
  }

  /** Counts the singular values that are not lost in rounding errors. */
  rank(a: Matrix<SolverType>, options?: RankOptions): Promise<number> {
    return startSolver(this.session, "rank", options, a);
  }

  /** Returns the condition number in the 2-norm: the largest singular value over the smallest. */
  cond(a: Matrix<SolverType>, options?: ProgressOptions): Promise<number> {
    return startSolver(this.session, "cond", options, a);
  }

  /** Estimates the condition number of a square matrix in the 1-norm, for far less work than {@link cond}. */
  condEstimate(a: Matrix<SolverType>, options?: ProgressOptions): Promise<number> {
    return startSolver(this.session, "condEstimate", options, a);
  }

  /** Returns {@link det} of each member of a batch, as a batch of 1×1. */
  async detEach<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "detEach", options, a));
  }

  /** Returns {@link logDet} of each member of a batch, as two batches of 1×1. */
  async logDetEach<T extends SolverType>(
    a: Matrix<T>,
    options?: ProgressOptions,
  ): Promise<{ sign: Matrix<T>; logAbs: Matrix<T> }> {
    const [sign, logAbs] = withWarnings(await startSolver<[Matrix<T>, Matrix<T>]>(this.session, "logDetEach", options, a));
    return { sign, logAbs };
  }

  /** Returns {@link rank} of each member of a batch, as a batch of 1×1. That of a member that fails is −1. */
  async rankEach(a: Matrix<SolverType>, options?: RankOptions): Promise<Matrix<"int32">> {
    return withWarning<"int32">(await startSolver(this.session, "rankEach", options, a));
  }

  /** Returns {@link cond} of each member of a batch, as a batch of 1×1. */
  async condEach<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "condEach", options, a));
  }

  /** Returns the condition number in the 1-norm of each member of a batch, as a batch of 1×1. */
  async condEstimateEach<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "condEstimateEach", options, a));
  }

  /** Returns the product of p copies of a, or of its inverse if p is negative. */
  async power<T extends SolverType>(a: Matrix<T>, p: number, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "power", options, a, p));
  }

  /** Returns the matrix exponential, with its `warning` set if a is so large that few digits may be left. */
  async expm<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "expm", options, a));
  }

  /**
   * Decomposes a symmetric or Hermitian matrix. The values are an ascending
   * column, and column i of the orthonormal vectors belongs to value i.
   */
  async eigh<T extends SolverType>(
    a: Matrix<T>,
    options?: EighOptions,
  ): Promise<{ values: Matrix<T>; vectors: Matrix<T> }> {
    const [values, vectors] = withWarnings(
      await startSymmetric<[Matrix<T>, Matrix<T>]>(this.session, "eigh", options, a),
    );
    return { values, vectors };
  }

  /** Returns the values of {@link eigh} alone, for less work. */
  async eighValues<T extends SolverType>(a: Matrix<T>, options?: EighOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSymmetric(this.session, "eighValues", options, a));
  }

  /**
   * Returns the thin decomposition a = u·diag(s)·vᴴ. For an m×n matrix and
   * k = min(m, n), s is a descending column of k values, u is m×k and v is n×k.
   */
  async svd<T extends SolverType>(
    a: Matrix<T>,
    options?: FullOptions,
  ): Promise<{ u: Matrix<T>; s: Matrix<T>; v: Matrix<T> }> {
    const [s, u, v] = withWarnings(
      await startFull<[Matrix<T>, Matrix<T>, Matrix<T>]>(this.session, "svd", options, a),
    );
    return { u, s, v };
  }

  /** Returns the s of {@link svd} alone, for less work. */
  async singularValues<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "singularValues", options, a));
  }

  /** Factors a matrix by elimination with partial pivoting. */
  async lu<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<LUFactorization<T>> {
    return new LUFactorization(this.session, await startSolver(this.session, "lu", options, a), a.type);
  }

  /** Factors a symmetric or Hermitian positive definite matrix as l·lᴴ. */
  async cholesky<T extends SolverType>(a: Matrix<T>, options?: SymmetricOptions): Promise<CholeskyFactorization<T>> {
    return new CholeskyFactorization(this.session, await startSymmetric(this.session, "cholesky", options, a), a.type);
  }

  /** Factors a matrix as q·r, by Householder reflections. */
  async qr<T extends SolverType>(a: Matrix<T>, options?: FullOptions): Promise<QRFactorization<T>> {
    return new QRFactorization(this.session, await startFull(this.session, "qr", options, a), a.type);
  }
}
