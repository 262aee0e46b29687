import { typeNumber, typeOption } from "./elements.js";
import { checkArray, indexBytes, typeOfEntries, valueBytes } from "./entries.js";
import { badArgument } from "./errors.js";
import type { Loan } from "./loan.js";
import type { Matrix } from "./matrix.js";
import { takeOperator, type FunctionOperator, type Operator, type Product } from "./operator.js";
import { anything, checkInteger, flag, real, waitNames, warnOfUnknown, type Rule } from "./options.js";
import { giveTo, ownerOf } from "./ownership.js";
import { results } from "./resource.js";
import type { Session } from "./session.js";
import { runSolver, type SolverOptions } from "./solvers.js";
import type { SolverType } from "./solving.js";
import { SparseMatrix, type SparseParts } from "./sparse-matrix.js";
import type { DataInput, ElementType, Operand, Results, TypeOptions, UntypedMatrix, WaitOptions } from "./types.js";

/** Options of {@link Sparse.function}. */
export interface FunctionOptions<T extends SolverType = SolverType> extends TypeOptions<T> {
  /** Returns the product of the conjugate transpose, which only `lsmr` needs. */
  adjoint?: Product<NoInfer<T>> | undefined;
}

/** Options of all the iterative solvers. */
export interface IterationOptions<T extends SolverType = SolverType> extends SolverOptions {
  /** The relative residual that counts as solved: by default 10⁻⁸, or 10⁻⁴ in single precision. */
  tolerance?: number | undefined;
  /** Bounds the steps for each column: by default 10·n + 1000 for n unknowns. */
  maxSteps?: number | undefined;
  /** Where to start, in place of zeros. For `eigsh`, up to k columns that are near the wanted vectors. */
  guess?: Matrix<T> | UntypedMatrix | undefined;
}

/** Options of the solvers of a·x = b. */
export interface SparseSolveOptions<T extends SolverType = SolverType> extends IterationOptions<T> {
  /** Multiplies by an approximate inverse. The default is Jacobi's, except in `lsmr` and for a function. */
  preconditioner?: Operator<T> | Product<T> | undefined;
  /** Leaves Jacobi's preconditioner out. */
  noPreconditioner?: boolean | undefined;
  /** The steps after which `gmres` starts again: by default 30. */
  restart?: number | undefined;
}

/** Options of {@link Sparse.eigsh}. */
export interface EigshOptions<T extends SolverType = SolverType> extends IterationOptions<T> {
  /** Finds the lowest eigenvalues, in place of the highest. */
  smallest?: boolean | undefined;
}

/** How an iterative solver ended. */
export interface IterationStats {
  /** The count of steps, for all the columns together. */
  readonly steps: number;
  /** The largest ‖b − a·x‖/‖b‖ of a column, or from `eigsh` the largest ‖a·v − λ·v‖/‖a‖. */
  readonly residual: number;
}

/** The values of entries: numbers or `{ re, im }`. A typed array of complex ones is interleaved. */
export type EntryValues<T extends SolverType> = DataInput<T>;

type Indices = DataInput<"int32">;

/** The type of a sparse matrix that is given values V and no `type`. */
type Inferred<V> = V extends Float64Array ? "float64" : "float32";

const steps: Rule = ["a count of at least 1", (value) => Number.isSafeInteger(value) && (value as number) > 0];
const iterationRules = { tolerance: real, maxSteps: steps, guess: anything };
const solveRules = { ...iterationRules, preconditioner: anything, noPreconditioner: flag, restart: steps };
const eigshRules = { ...iterationRules, smallest: flag };

/**
 * The sparse matrices and iterative solvers of a device, as `tm.sparse`. A new matrix is float32,
 * or float64 if its values are a Float64Array, unless an option says otherwise.
 *
 * The solvers are in tilemat-solvers.wasm, which loads on first use. One that gives up rejects with the
 * code `noConvergence`, and its last iterate is the error's `result`.
 */
export class Sparse {
  /** @internal */
  private readonly session: Session;

  /** @internal */
  constructor(session: Session) {
    this.session = session;
  }

  /** Returns the matrix that has values[k] in row i[k] and column j[k]. They may come in any order, and repeats add up. */
  fromTriplets<V extends EntryValues<SolverType>, T extends SolverType = Inferred<V>>(
    rows: number,
    cols: number,
    i: Indices,
    j: Indices,
    values: V,
    options?: TypeOptions<T>,
  ): SparseMatrix<T> {
    return compressed(this.session, "sparse.fromTriplets", [rows, cols], { i, j }, values, options);
  }

  /** Returns the matrix whose row i has values[k] in columns[k], for k from starts[i] up to starts[i + 1]. Repeats add up. */
  fromCSR<V extends EntryValues<SolverType>, T extends SolverType = Inferred<V>>(
    rows: number,
    cols: number,
    starts: Indices,
    columns: Indices,
    values: V,
    options?: TypeOptions<T>,
  ): SparseMatrix<T> {
    return compressed(this.session, "sparse.fromCSR", [rows, cols], { starts, columns }, values, options);
  }

  /**
   * Returns the matrix that has diagonals[k] at offsets[k] above the main diagonal, or below it if
   * that is negative. Each is as long as its place, or has one value that is repeated.
   */
  diagonals<V extends EntryValues<SolverType>, T extends SolverType = Inferred<V>>(
    rows: number,
    cols: number,
    offsets: ArrayLike<number>,
    diagonals: readonly V[],
    options?: TypeOptions<T>,
  ): SparseMatrix<T> {
    const name = "sparse.diagonals";
    const lists = Array.from(checkArray(name, "the diagonals", diagonals));
    const type = typeOfEntries(name, lists, options);
    const parts = this.session.call(name, typeNumber(name, type), rows, cols, offsets, lists.map((list) => valueBytes(name, type, list)));
    return new SparseMatrix(this.session, parts as SparseParts);
  }

  /** Waits for a dense matrix, and returns a sparse one of its elements that are not 0. */
  fromDense<T extends ElementType>(m: Operand<T>, options?: WaitOptions): Promise<SparseMatrix<T & SolverType>> {
    const name = "sparse.fromDense";
    const make = (parts: SparseParts) => new SparseMatrix<T & SolverType>(this.session, parts);
    return this.session.startMaking(make, name, warnOfUnknown(name, options, waitNames), m);
  }

  /** Returns the operator whose product with x is apply(x). Where b gives the shape and type, a solver also takes a bare function. */
  function<T extends SolverType = "float32">(
    rows: number,
    cols: number,
    apply: Product<NoInfer<T>>,
    options?: FunctionOptions<T>,
  ): FunctionOperator<T> {
    const name = "sparse.function";
    const type = (typeOption(name, options, ["type", "adjoint"]) ?? "float32") as T;
    const adjoint = options?.adjoint;
    for (const f of [apply, adjoint ?? apply]) if (typeof f !== "function") throw badArgument(name, "a function", f);
    return { rows, cols, type, matMul: apply, ...(adjoint && { adjoint }) } as FunctionOperator<T>;
  }

  /** Solves a·x = b by conjugate gradients, for a symmetric or Hermitian a that is positive definite. */
  cg<T extends ElementType>(
    a: Operator<NoInfer<T & SolverType>> | Product<NoInfer<T & SolverType>>,
    b: Operand<T>,
    options?: SparseSolveOptions<NoInfer<T & SolverType>>,
  ): Promise<Matrix<T> & IterationStats> {
    return solve<T, T & SolverType>(this.session, "sparse.cg", a, b, options);
  }

  /** Solves a·x = b for any square a. The residual never grows, but may stop falling if the `restart` is too short. */
  gmres<T extends ElementType>(
    a: Operator<NoInfer<T & SolverType>> | Product<NoInfer<T & SolverType>>,
    b: Operand<T>,
    options?: SparseSolveOptions<NoInfer<T & SolverType>>,
  ): Promise<Matrix<T> & IterationStats> {
    return solve<T, T & SolverType>(this.session, "sparse.gmres", a, b, options);
  }

  /** Solves a·x = b for any square a. It takes less memory than {@link gmres}, and often less time, but can break down. */
  biCGStab<T extends ElementType>(
    a: Operator<NoInfer<T & SolverType>> | Product<NoInfer<T & SolverType>>,
    b: Operand<T>,
    options?: SparseSolveOptions<NoInfer<T & SolverType>>,
  ): Promise<Matrix<T> & IterationStats> {
    return solve<T, T & SolverType>(this.session, "sparse.biCGStab", a, b, options);
  }

  /** Returns the x that minimizes ‖b − a·x‖, and where many do, the shortest. The matrix may have any shape and rank. */
  lsmr<T extends ElementType>(
    a: Operator<NoInfer<T & SolverType>>,
    b: Operand<T>,
    options?: SparseSolveOptions<NoInfer<T & SolverType>>,
  ): Promise<Matrix<T> & IterationStats> {
    return solve<T, T & SolverType>(this.session, "sparse.lsmr", a, b, options);
  }

  /** Returns the k largest eigenvalues of a symmetric or Hermitian a, or the `smallest`, as an ascending column, and their vectors. */
  eigsh<T extends SolverType>(
    a: Operator<T>,
    k: number,
    options?: EigshOptions<NoInfer<T>>,
  ): Promise<Results<{ values: Matrix<T>; vectors: Matrix<T> }> & IterationStats> {
    const name = "sparse.eigsh";
    const prepare = (loan: Loan) => [takeOperator(loan, a), checkInteger(name, k), undefined];
    return iterate(this.session, name, options, eigshRules, [a], prepare, (values: Matrix<T>, vectors) => results({ values, vectors }));
  }
}

/** Makes a sparse matrix from two named arrays of indices, and values. */
function compressed<T extends SolverType>(session: Session, name: string, shape: number[], indices: object, values: unknown, options: unknown): SparseMatrix<T> {
  const type = typeOfEntries(name, [values], options);
  const number = typeNumber(name, type);
  const arrays = [...Object.entries(indices).map(([key, list]) => indexBytes(name, key, list)), valueBytes(name, type, values)];
  return new SparseMatrix(session, session.call(name, number, ...shape, ...arrays) as SparseParts);
}

/** Runs a solver of a·x = b. */
function solve<T extends ElementType, S extends SolverType>(session: Session, name: string, a: Operator<S> | Product<S>, b: Matrix<T>, options?: SparseSolveOptions<S>) {
  const inverse = options?.preconditioner;
  const prepare = (loan: Loan) => {
    const right = loan.take(b);
    const shaped = (operator: Operator<S> | Product<S>, n: number) =>
      typeof operator === "function" ? { rows: n, cols: n, type: b.type, matMul: operator } : operator;
    const left = shaped(a, b.rows);
    return [takeOperator(loan, left), right, inverse === undefined ? inverse : takeOperator(loan, shaped(inverse, left.cols))];
  };
  return iterate(session, name, options, solveRules, [a, b, inverse], prepare, (x: Matrix<T>) => x);
}

/**
 * `prepare` gives the first arguments that wasm/solvers/sparse.go lists, and `gather` makes one result of
 * the matrices. That belongs to the scope of the `operands`.
 */
async function iterate<T extends ElementType, R extends object>(
  session: Session,
  name: string,
  options: (SolverOptions & { guess?: Matrix | undefined }) | undefined,
  rules: Record<string, Rule>,
  operands: unknown[],
  prepare: (loan: Loan) => unknown[],
  gather: (first: Matrix<T>, second: Matrix<T>) => R,
): Promise<R & IterationStats> {
  const stats = { steps: 0, residual: NaN };
  const guess = options?.guess;
  const owner = ownerOf([...operands, guess]);
  const matrices = await runSolver<[Matrix<T>, Matrix<T>]>(session, name, options, rules, (loan) => [
    ...prepare(loan),
    guess === undefined ? undefined : loan.take(guess),
    stats,
  ]);
  const result = Object.assign(gather(...giveTo(owner, matrices)), stats);
  const { warning } = matrices[0];
  if (warning) throw Object.assign(warning, { result });
  return result;
}
