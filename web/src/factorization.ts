import type { TilematError } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";
import {
  type Determinant,
  type Factored,
  type FullOptions,
  type LogDet,
  type SolverType,
  detOf,
  logDetOf,
  startFull,
  startSolver,
  withWarning,
  withWarnings,
} from "./solving.js";
import type { ProgressOptions, Scalar } from "./types.js";

/** A factored matrix, which solves again and again. Dispose it as you would a matrix. */
export abstract class Factorization<T extends SolverType> extends Resource {
  /** The type of the elements. */
  readonly type: T;
  /** Set if members of a batch could not be factored. Their factors and solutions are NaN. */
  declare readonly warning?: TilematError;

  /** @internal */
  constructor(session: Session, [handle, warning]: Factored, type: T) {
    super(session, handle);
    this.type = type;
    if (warning) this.warning = warning;
    session.scopes.adopt(this);
  }

  /**
   * Returns the x with a·x = b for the factored matrix a; from QR, the x that
   * comes nearest. If a is nearly singular, `x.warning` is set.
   */
  async solve(b: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "factorization.solve", options, this, b));
  }

  /** Returns the x with aᵀ·x = b; from QR, the shortest. */
  async solveT(b: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "factorization.solveT", options, this, b));
  }

  /** Returns the x with aᴴ·x = b; from QR, the shortest. */
  async solveH(b: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "factorization.solveH", options, this, b));
  }
}

/** A factorization that also gives the determinant and the condition of a square matrix. */
export abstract class TriangularFactorization<T extends SolverType> extends Factorization<T> {
  /** Returns the determinant, without waiting. */
  det(): Scalar<T> {
    return detOf(this.type, this.session.call("factorization.det", this) as Determinant);
  }

  /** Returns the determinant in a form that cannot overflow, without waiting. */
  logDet(): LogDet<T> {
    return logDetOf(this.type, this.session.call("factorization.det", this) as Determinant);
  }

  /** Estimates the condition number in the 1-norm. */
  condEstimate(options?: ProgressOptions): Promise<number> {
    return startSolver(this.session, "factorization.condEstimate", options, this);
  }
}

/** The result of `linalg.lu`. */
export class LUFactorization<T extends SolverType = SolverType> extends TriangularFactorization<T> {
  /** Returns l, lower triangular with a unit diagonal, and u, upper. Row i of l·u is row `rows[i]` of the matrix. */
  async factors(options?: ProgressOptions): Promise<{ rows: Matrix<"int32">; l: Matrix<T>; u: Matrix<T> }> {
    type Factors = [Matrix<"int32">, Matrix<T>, Matrix<T>];
    const [rows, l, u] = withWarnings(await startSolver<Factors>(this.session, "factorization.factors", options, this));
    return { rows, l, u };
  }
}

/** The result of `linalg.cholesky`. */
export class CholeskyFactorization<T extends SolverType = SolverType> extends TriangularFactorization<T> {
  /** Returns the lower triangular l for which the matrix is l·lᴴ. */
  async factor(options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "factorization.factors", options, this));
  }

  /** Returns a new factorization, of a + x·xᴴ for a column x, in O(n²) work. This one stays as it is. */
  async update(x: Matrix<T>, options?: ProgressOptions): Promise<CholeskyFactorization<T>> {
    return new CholeskyFactorization(this.session, await startSolver(this.session, "factorization.update", options, this, x), this.type);
  }

  /** Returns a new factorization, of a − x·xᴴ, which must be positive definite. */
  async downdate(x: Matrix<T>, options?: ProgressOptions): Promise<CholeskyFactorization<T>> {
    return new CholeskyFactorization(this.session, await startSolver(this.session, "factorization.downdate", options, this, x), this.type);
  }
}

/** The result of `linalg.qr`. Its `solve` needs independent columns, where `linalg.lstsq` does not. */
export class QRFactorization<T extends SolverType = SolverType> extends Factorization<T> {
  /** Returns the thin q, with orthonormal columns, and r, upper triangular with a diagonal that is not negative. */
  async factors(options?: FullOptions): Promise<{ q: Matrix<T>; r: Matrix<T> }> {
    const [q, r] = withWarnings(
      await startFull<[Matrix<T>, Matrix<T>]>(this.session, "factorization.factors", options, this),
    );
    return { q, r };
  }
}
