import { TilematError, indexOfChoice } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { progressNames, warnOfUnknown } from "./options.js";
import type { Resource } from "./resource.js";
import type { Session } from "./session.js";
import type { Complex, ElementType, ProgressOptions, Scalar } from "./types.js";

/** An element type that the solvers take. */
export type SolverType = "float32" | "float64" | "complex64" | "complex128";

/** Options of the operations that judge rank. */
export interface RankOptions extends ProgressOptions {
  /** Singular values that are at most this fraction of the largest count as 0. */
  tolerance?: number | undefined;
}

/** Options of the operations that need a symmetric or Hermitian matrix. */
export interface SymmetricOptions extends ProgressOptions {
  /**
   * Reads only this triangle, with the real parts of the diagonal. The rest may
   * hold anything, even NaN. By default both are read, and must nearly agree.
   */
  triangle?: "lower" | "upper" | undefined;
}

/** Options of the symmetric or Hermitian eigenproblems. */
export interface EighOptions extends SymmetricOptions {
  /** Gives only the values, and their vectors, from position start up to but not including end. The least is at 0. */
  indexRange?: readonly [start: number, end: number] | undefined;
}

/** Options of the decompositions whose unitary factors are thin by default. */
export interface FullOptions extends ProgressOptions {
  /** Makes u and v, or q, square. The added columns are an orthonormal basis of all that the thin ones leave out. */
  fullMatrices?: boolean | undefined;
}

/** The values of the option `triangle`, in Go's order. @internal */
export const triangles = ["lower", "upper"];

/** A determinant as `sign * Math.exp(logAbs)`. That of a singular matrix is 0 and −Infinity. */
export interface LogDet<T extends SolverType> {
  /** ±1, or complex with a modulus of 1. */
  sign: Scalar<T>;
  logAbs: number;
}

/** The options that each operation of wasm/linalg.go has, besides those of progress. */
const optionNames: Record<string, string[]> = {
  lstsq: ["tolerance"],
  pinv: ["tolerance"],
  rank: ["tolerance"],
  rankEach: ["tolerance"],
  eigh: ["triangle", "indexRange"],
  eighValues: ["triangle", "indexRange"],
  cholesky: ["triangle"],
  svd: ["fullMatrices"],
  qr: ["fullMatrices"],
  "factorization.factors": ["fullMatrices"],
};

/** Returns what Session.start takes for an operation of wasm/linalg.go. `second` is a matrix or an integer. @internal */
export function solverCall(
  name: string,
  options: (RankOptions & EighOptions & FullOptions) | undefined,
  subject: Resource,
  second?: unknown,
): Parameters<Session["start"]> {
  const names = optionNames[name] ?? [];
  if (options) warnOfUnknown(name, options, [...names, ...progressNames]);
  const { triangle, indexRange } = (names.includes("triangle") && options) || {};
  const full = names.includes("fullMatrices") ? options?.fullMatrices : undefined;
  const operand = triangle === undefined ? second : indexOfChoice(name, triangles, triangle);
  return [name, options, Boolean(options?.onProgress), options?.tolerance, subject, operand, indexRange, full];
}

/** Starts an operation of wasm/linalg.go. @internal */
export function startSolver<R>(session: Session, ...call: Parameters<typeof solverCall>): Promise<R> {
  return session.start(...solverCall(...call));
}

/** Returns the matrix that an operation gave, marked with its warning. @internal */
export function withWarning<T extends ElementType>([x, warning]: [Matrix<T>, TilematError?]): Matrix<T> {
  if (warning) x.warning = warning;
  return x;
}

/** Returns the matrices that an operation gave, each marked with the warning that may follow them. @internal */
export function withWarnings<R extends { warning?: TilematError }[]>(results: R): R {
  const last: unknown = results.at(-1);
  if (last instanceof TilematError) {
    for (const x of results.slice(0, -1)) x.warning = last;
  }
  return results;
}

/** A factorization as Go gives it. @internal */
export type Factored = [handle: number, warning?: TilematError];

/** A determinant as Go gives it. @internal */
export type Determinant = [value: Complex, sign: Complex, logAbs: number];

/** Rounds z to an element of a type. */
function element<T extends ElementType>(type: T, z: Complex): Scalar<T> {
  const { re, im } = type === "float32" || type === "complex64" ? { re: Math.fround(z.re), im: Math.fround(z.im) } : z;
  return (type.startsWith("complex") ? { re, im } : re) as Scalar<T>;
}

/** @internal */
export function detOf<T extends ElementType>(type: T, [value]: Determinant): Scalar<T> {
  return element(type, value);
}

/** @internal */
export function logDetOf<T extends SolverType>(type: T, [, sign, logAbs]: Determinant): LogDet<T> {
  return { sign: element(type, sign), logAbs };
}
