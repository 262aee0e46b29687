import { CopyNotice, makePrintable, nextId } from "./display.js";
import type { TilematError } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { Resource, results } from "./resource.js";
import type { Session } from "./session.js";
import {
  type Determinant,
  type Factored,
  type FullOptions,
  type LogDet,
  type SolverType,
  detOf,
  logDetOf,
  solverCall,
  startSolver,
  withWarning,
  withWarnings,
} from "./solving.js";
import type { ElementType, ProgressOptions, Results, Scalar, UntypedMatrix } from "./types.js";

const notCopied = new CopyNotice("a factorization is on its device: read its factors, or use await m.data() on the matrix");

/** A factored matrix, which solves again and again. Dispose it as you would a matrix. */
export abstract class Factorization<T extends SolverType> extends Resource {
  /** The type of the elements. */
  readonly type: T;
  /** Set if members of a batch could not be factored. Their factors and solutions are NaN. */
  declare readonly warning?: TilematError;
  /** @internal */
  readonly id = nextId();
  /** @internal */
  readonly notCopied = notCopied;

  /** @internal */
  constructor(session: Session, [handle, warning]: Factored, type: T) {
    super(session, handle);
    this.type = type;
    if (warning) this.warning = warning;
    this.session.scopes.adopt(this);
  }

  /** @internal */
  override toString(): string {
    return `${this.disposed ? "disposed " : ""}${this.type} factorization on ${this.session.owner.device.backend}`;
  }

  /**
   * Returns the x with a·x = b for the factored matrix a; from QR, the x that
   * comes nearest. If a is nearly singular, `x.warning` is set.
   */
  solve(b: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  solve(b: UntypedMatrix, options?: ProgressOptions): Promise<Matrix>;
  async solve(b: Matrix, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "factorization.solve", options, this, b));
  }

  /** Returns the x with aᵀ·x = b; from QR, the shortest. */
  solveT(b: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  solveT(b: UntypedMatrix, options?: ProgressOptions): Promise<Matrix>;
  async solveT(b: Matrix, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "factorization.solveT", options, this, b));
  }

  /** Returns the x with aᴴ·x = b; from QR, the shortest. */
  solveH(b: Matrix<T>, options?: ProgressOptions): Promise<Matrix<T>>;
  /** The same, for a plain `Matrix`. */
  solveH(b: UntypedMatrix, options?: ProgressOptions): Promise<Matrix>;
  async solveH(b: Matrix, options?: ProgressOptions): Promise<Matrix> {
    return withWarning(await startSolver(this.session, "factorization.solveH", options, this, b));
  }
}

makePrintable(Factorization, "Factorization");

/** Starts an operation that gives a factorization of the type of its subject. @internal */
export function startFactoring<F extends Factorization<SolverType>>(
  Made: new (session: Session, parts: Factored, type: F["type"]) => F,
  session: Session,
  name: string,
  options: ProgressOptions | undefined,
  subject: Resource & { type: ElementType },
  column?: Matrix,
): Promise<F> {
  const make = (parts: Factored) => new Made(session, parts, subject.type as F["type"]);
  return session.startMaking(make, ...solverCall(name, options, subject, column));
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
  factors(options?: ProgressOptions): Promise<Results<{ rows: Matrix<"int32">; l: Matrix<T>; u: Matrix<T> }>>;
  /** The same, with only the matrices in its type. */
  factors(options?: ProgressOptions): Promise<{ rows: Matrix<"int32">; l: Matrix<T>; u: Matrix<T> }>;
  async factors(options?: ProgressOptions) {
    type Factors = [Matrix<"int32">, Matrix<T>, Matrix<T>];
    const [rows, l, u] = withWarnings(await startSolver<Factors>(this.session, "factorization.factors", options, this));
    return results({ rows, l, u });
  }
}

/** The result of `linalg.cholesky`. */
export class CholeskyFactorization<T extends SolverType = SolverType> extends TriangularFactorization<T> {
  /** Returns the lower triangular l for which the matrix is l·lᴴ. */
  async factor(options?: ProgressOptions): Promise<Matrix<T>> {
    return withWarning<T>(await startSolver(this.session, "factorization.factors", options, this));
  }

  /** Returns a new factorization, of a + x·xᴴ for a column x, in O(n²) work. This one stays as it is. */
  async update(x: Matrix<T> | UntypedMatrix, options?: ProgressOptions): Promise<CholeskyFactorization<T>> {
    return startFactoring(CholeskyFactorization<T>, this.session, "factorization.update", options, this, x);
  }

  /** Returns a new factorization, of a − x·xᴴ, which must be positive definite. */
  async downdate(x: Matrix<T> | UntypedMatrix, options?: ProgressOptions): Promise<CholeskyFactorization<T>> {
    return startFactoring(CholeskyFactorization<T>, this.session, "factorization.downdate", options, this, x);
  }
}

/** The result of `linalg.qr`. Its `solve` needs independent columns, where `linalg.lstsq` does not. */
export class QRFactorization<T extends SolverType = SolverType> extends Factorization<T> {
  /** Returns the thin q, with orthonormal columns, and r, upper triangular with a diagonal that is not negative. */
  factors(options?: FullOptions): Promise<Results<{ q: Matrix<T>; r: Matrix<T> }>>;
  /** The same, with only the matrices in its type. */
  factors(options?: FullOptions): Promise<{ q: Matrix<T>; r: Matrix<T> }>;
  async factors(options?: FullOptions) {
    const [q, r] = withWarnings(
      await startSolver<[Matrix<T>, Matrix<T>]>(this.session, "factorization.factors", options, this),
    );
    return results({ q, r });
  }
}
