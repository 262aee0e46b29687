/* eslint-disable @typescript-eslint/unified-signatures -- Released signatures stay as they are. */
import { Decompositions } from "./decompositions.js";
import { CholeskyFactorization, LUFactorization, QRFactorization, startFactoring } from "./factorization.js";
import type { TilematError } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { results } from "./resource.js";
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
  startSolver,
} from "./solving.js";
import type { ElementType, Operand, ProgressOptions, Results, Scalar, UntypedMatrix } from "./types.js";

/**
 * The factorizations and solvers of a device, as `tm.linalg`.
 *
 * Each works on the values that its arguments have at the call, and stops
 * promptly when its `signal` aborts. It rejects with the code `notFinite` for NaN
 * or an infinity in an argument or the result, and `singular`, `notSymmetric` or
 * `notPositiveDefinite` for a matrix that lacks what it needs. What it resolves
 * with belongs to the explicit scope of its arguments, if they have one.
 *
 * Each works on every member of a batch. A member that fails does not reject: it is NaN in
 * the results, whose `warning` lists the `members`. A method that resolves with a number
 * refuses a batch, and has a twin such as {@link detEach} that gives a batch of 1×1.
 */
export class Linalg extends Decompositions {
  /** Returns the x with a·x = b, for a square a. If a is nearly singular, `x.warning` is set. */
  solve<T extends SolverType>(a: Matrix<T>, b: Matrix<NoInfer<T>>, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  solve<T extends ElementType>(a: Operand<T>, b: Matrix<NoInfer<T>> | UntypedMatrix, options?: ProgressOptions): Promise<Matrix<T>>;
  async solve(a: Matrix, b: Matrix, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "solve", options, a, b));
  }

  /** Returns a⁻¹, with its `warning` set if a is nearly singular. */
  inverse<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  inverse<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  async inverse(a: Matrix, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "inverse", options, a));
  }

  /**
   * Returns the x that minimizes ‖a·x − b‖, and where many do, the shortest. The
   * matrix may have any shape. `x.rank` is its rank, judged with its columns scaled alike.
   * A batch has no one rank, and so NaN there: see {@link rankEach}.
   */
  lstsq<T extends SolverType>(a: Matrix<T>, b: Matrix<NoInfer<T>>, options?: RankOptions): Promise<Matrix<T> & { readonly rank: number }>;
  /** The same, for a plain `Matrix`. */
  lstsq<T extends ElementType>(a: Operand<T>, b: Matrix<NoInfer<T>> | UntypedMatrix, options?: RankOptions): Promise<Matrix<T> & { readonly rank: number }>;
  async lstsq(a: Matrix, b: Matrix, options?: RankOptions): Promise<Matrix & { readonly rank: number }> {
    const [x, more] = await startSolver<[Matrix, (number | TilematError)?]>(this.session, "lstsq", options, a, b);
    if (typeof more === "number") return Object.assign(x, { rank: more });
    return Object.assign(withWarning(more ? [x, more] : [x]), { rank: NaN });
  }

  /** Returns the Moore–Penrose pseudo-inverse. */
  pinv<T extends SolverType>(a: Matrix<T>, options?: RankOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  pinv<T extends ElementType>(a: Operand<T>, options?: RankOptions): Promise<Matrix<T>>;
  async pinv(a: Matrix, options?: RankOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "pinv", options, a));
  }

  /** Returns the determinant. That of a large matrix often overflows, where {@link logDet} does not. */
  det<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Scalar<T>>;
  /** The same, for a plain `Matrix`. */
  det<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<Scalar<T>>;
  async det(a: Matrix, options?: ProgressOptions): Promise<Scalar<ElementType>> {
    const determinant = await startSolver<Determinant>(this.session, "det", options, a);
    return detOf(a.type, determinant);
  }

  /** Returns the determinant as its sign and the logarithm of its magnitude. */
  logDet<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<LogDet<T>>;
  /** The same, for a plain `Matrix`. */
  logDet<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<LogDet<T & SolverType>>;
  async logDet(a: Matrix, options?: ProgressOptions): Promise<LogDet<SolverType>> {
    const determinant = await startSolver<Determinant>(this.session, "det", options, a);
    return logDetOf(a.type as SolverType, determinant);
  }

  /** Counts the singular values that are not lost in rounding errors. */
  rank(a: Matrix<SolverType>, options?: RankOptions): Promise<number>;
  /** The same, for a plain `Matrix`. */
  rank(a: Matrix<SolverType> | UntypedMatrix, options?: RankOptions): Promise<number>;
  rank(a: Matrix, options?: RankOptions): Promise<number> {
    return startSolver(this.session, "rank", options, a);
  }

  /** Returns the condition number in the 2-norm: the largest singular value over the smallest. */
  cond(a: Matrix<SolverType>, options?: ProgressOptions): Promise<number>;
  /** The same, for a plain `Matrix`. */
  cond(a: Matrix<SolverType> | UntypedMatrix, options?: ProgressOptions): Promise<number>;
  cond(a: Matrix, options?: ProgressOptions): Promise<number> {
    return startSolver(this.session, "cond", options, a);
  }

  /** Estimates the condition number of a square matrix in the 1-norm, for far less work than {@link cond}. */
  condEstimate(a: Matrix<SolverType>, options?: ProgressOptions): Promise<number>;
  /** The same, for a plain `Matrix`. */
  condEstimate(a: Matrix<SolverType> | UntypedMatrix, options?: ProgressOptions): Promise<number>;
  condEstimate(a: Matrix, options?: ProgressOptions): Promise<number> {
    return startSolver(this.session, "condEstimate", options, a);
  }

  /** Returns {@link det} of each member of a batch, as a batch of 1×1. */
  async detEach<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "detEach", options, a));
  }

  /** Returns {@link logDet} of each member of a batch, as two batches of 1×1. */
  async logDetEach<T extends ElementType>(
    a: Operand<T>,
    options?: ProgressOptions,
  ): Promise<Results<{ sign: Matrix<T>; logAbs: Matrix<T> }>> {
    const [sign, logAbs] = withWarnings(await startSolver<[Matrix<T>, Matrix<T>]>(this.session, "logDetEach", options, a));
    return results({ sign, logAbs });
  }

  /** Returns {@link rank} of each member of a batch, as a batch of 1×1. That of a member that fails is −1. */
  async rankEach(a: Matrix<SolverType> | UntypedMatrix, options?: RankOptions): Promise<Matrix<"int32">> {
    return withWarning<"int32">(await startSolver(this.session, "rankEach", options, a));
  }

  /** Returns {@link cond} of each member of a batch, as a batch of 1×1. */
  async condEach<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "condEach", options, a));
  }

  /** Returns the condition number in the 1-norm of each member of a batch, as a batch of 1×1. */
  async condEstimateEach<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "condEstimateEach", options, a));
  }

  /** Returns the product of p copies of a, or of its inverse if p is negative. */
  power<T extends SolverType>(a: Matrix<T>, p: number, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  power<T extends ElementType>(a: Operand<T>, p: number, options?: ProgressOptions): Promise<Matrix<T>>;
  async power(a: Matrix, p: number, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "power", options, a, p));
  }

  /** Returns the matrix exponential, with its `warning` set if a is so large that few digits may be left. */
  expm<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  expm<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  async expm(a: Matrix, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "expm", options, a));
  }

  /**
   * Decomposes a symmetric or Hermitian matrix. The values are an ascending
   * column, and column i of the orthonormal vectors belongs to value i.
   */
  eigh<T extends ElementType = SolverType>(a: Operand<T>, options?: EighOptions): Promise<Results<{ values: Matrix<T>; vectors: Matrix<T> }>>;
  /** The same, with only the matrices in its type. */
  eigh<T extends SolverType>(a: Matrix<T>, options?: EighOptions): Promise<{ values: Matrix<T>; vectors: Matrix<T> }>;
  async eigh(a: Matrix, options?: EighOptions): Promise<Results<{ values: Matrix; vectors: Matrix }>> {
    const [values, vectors] = withWarnings(
      await startSolver<[Matrix, Matrix]>(this.session, "eigh", options, a),
    );
    return results({ values, vectors });
  }

  /** Returns the values of {@link eigh} alone, for less work. */
  eighValues<T extends SolverType>(a: Matrix<T>, options?: EighOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  eighValues<T extends ElementType>(a: Operand<T>, options?: EighOptions): Promise<Matrix<T>>;
  async eighValues(a: Matrix, options?: EighOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "eighValues", options, a));
  }

  /**
   * Returns the thin decomposition a = u·diag(s)·vᴴ. For an m×n matrix and
   * k = min(m, n), s is a descending column of k values, u is m×k and v is n×k.
   */
  svd<T extends ElementType = SolverType>(a: Operand<T>, options?: FullOptions): Promise<Results<{ u: Matrix<T>; s: Matrix<T>; v: Matrix<T> }>>;
  /** The same, with only the matrices in its type. */
  svd<T extends SolverType>(a: Matrix<T>, options?: FullOptions): Promise<{ u: Matrix<T>; s: Matrix<T>; v: Matrix<T> }>;
  async svd(a: Matrix, options?: FullOptions): Promise<Results<{ u: Matrix; s: Matrix; v: Matrix }>> {
    const [s, u, v] = withWarnings(
      await startSolver<[Matrix, Matrix, Matrix]>(this.session, "svd", options, a),
    );
    return results({ u, s, v });
  }

  /** Returns the s of {@link svd} alone, for less work. */
  singularValues<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  singularValues<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  async singularValues(a: Matrix, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "singularValues", options, a));
  }

  /** Factors a matrix by elimination with partial pivoting. */
  lu<T extends SolverType>(a: Matrix<T>, options?: ProgressOptions): Promise<LUFactorization<T>>;
  /** The same, for a plain `Matrix`. */
  lu<T extends ElementType>(a: Operand<T>, options?: ProgressOptions): Promise<LUFactorization<T & SolverType>>;
  async lu(a: Matrix, options?: ProgressOptions): Promise<LUFactorization> {
    return startFactoring(LUFactorization, this.session, "lu", options, a);
  }

  /** Factors a symmetric or Hermitian positive definite matrix as l·lᴴ. */
  cholesky<T extends SolverType>(a: Matrix<T>, options?: SymmetricOptions): Promise<CholeskyFactorization<T>>;
  /** The same, for a plain `Matrix`. */
  cholesky<T extends ElementType>(a: Operand<T>, options?: SymmetricOptions): Promise<CholeskyFactorization<T & SolverType>>;
  async cholesky(a: Matrix, options?: SymmetricOptions): Promise<CholeskyFactorization> {
    return startFactoring(CholeskyFactorization, this.session, "cholesky", options, a);
  }

  /** Factors a matrix as q·r, by Householder reflections. */
  qr<T extends SolverType>(a: Matrix<T>, options?: FullOptions): Promise<QRFactorization<T>>;
  /** The same, for a plain `Matrix`. */
  qr<T extends ElementType>(a: Operand<T>, options?: FullOptions): Promise<QRFactorization<T & SolverType>>;
  async qr(a: Matrix, options?: FullOptions): Promise<QRFactorization> {
    return startFactoring(QRFactorization, this.session, "qr", options, a);
  }
}
