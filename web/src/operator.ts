import { typeNumber } from "./elements.js";
import { badArgument } from "./errors.js";
import type { Loan } from "./loan.js";
import { Matrix } from "./matrix.js";
import { checkInteger } from "./options.js";
import type { SolverType } from "./solving.js";
import { SparseMatrix } from "./sparse-matrix.js";
import type { UntypedMatrix } from "./types.js";

/**
 * Returns the product of an operator with x, which has one or more columns. It must be linear, and
 * may not wait. It runs in a scope, which disposes x and all that it makes.
 */
export type Product<T extends SolverType = SolverType> = (x: Matrix<T>) => Matrix<T> | UntypedMatrix;

/** An operator that is given by its products, as `tm.sparse.function` makes one. */
export interface FunctionOperator<T extends SolverType = SolverType> {
  readonly rows: number;
  readonly cols: number;
  readonly type: T;
  /** Returns the product with x. */
  matMul(x: Matrix<T>): Matrix<T>;
  /** Returns the product of the conjugate transpose with x. */
  adjoint?(x: Matrix<T>): Matrix<T>;
}

/** What a sparse solver multiplies by. */
export type Operator<T extends SolverType = SolverType> =
  | SparseMatrix<T>
  | Matrix<T>
  | FunctionOperator<T>
  // A plain Matrix. Its other members would lead the compiler to infer too wide a type for tm.sparse.function.
  | Pick<UntypedMatrix, "readInto" | "cols">;

/** Returns an operator in the form that wasm/solvers/sparse.go reads. @internal */
export function takeOperator(loan: Loan, operator: unknown): unknown {
  if (operator instanceof SparseMatrix) return loan.call("loan.takeSparse", operator);
  if (operator instanceof Matrix) return loan.take(operator as Matrix);
  const { name } = loan;
  const given = Object(operator) as FunctionOperator;
  if (typeof given.matMul !== "function") throw badArgument(name, "a matrix, or what tm.sparse.function returns", operator);
  const taking = (method: "matMul" | "adjoint") => (x: Matrix<SolverType>) => {
    const y: unknown = given[method]?.(x);
    // An async function goes on after its x is disposed, and that failure would end a Node process.
    if (y instanceof Promise) y.catch(() => undefined);
    if (!(y instanceof Matrix)) throw badArgument(name, "the function to return a matrix, without waiting", y);
    return loan.take(y as Matrix, false);
  };
  return {
    rows: checkInteger(name, given.rows),
    cols: checkInteger(name, given.cols),
    type: typeNumber(name, given.type),
    apply: taking("matMul"),
    adjoint: given.adjoint ? taking("adjoint") : undefined,
  };
}
