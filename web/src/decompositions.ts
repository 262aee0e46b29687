import { seedWords } from "./elements.js";
import type { SpectrumOf } from "./fft.js";
import type { Loan } from "./loan.js";
import type { Matrix } from "./matrix.js";
import { anything, checkInteger, checkValues, flag, real, type Rule } from "./options.js";
import { giveTo, ownerOf } from "./ownership.js";
import { results } from "./resource.js";
import type { Session } from "./session.js";
import { runSolver, type SolverOptions } from "./solvers.js";
import { triangles, type EighOptions, type FullOptions, type RankOptions } from "./solving.js";
import type { ElementType, Operand, Results, UntypedMatrix } from "./types.js";

/** Options of {@link Linalg.truncatedSVD}. */
export interface TruncatedSVDOptions extends SolverOptions {
  /** Bounds each residual, as a fraction of its singular value. The default is √ε. */
  tolerance?: number | undefined;
  /** Chooses the random start. The default is 0. */
  seed?: number | bigint | undefined;
}

/** Options of {@link Linalg.nullSpace}. */
export interface NullSpaceOptions extends SolverOptions, RankOptions {}

/** Options of {@link Linalg.eighGeneralized}. The `triangle` holds for both matrices. */
export interface GeneralizedOptions extends SolverOptions, EighOptions {}

/** Options of {@link Linalg.pivotedQR}. */
export interface PivotedQROptions extends SolverOptions, FullOptions {}

/** Options of {@link Linalg.solveTriangular}. */
export interface TriangularOptions extends SolverOptions {
  /** Uses only this triangle, and the rest may hold anything. By default the matrix must be triangular, either way. */
  triangle?: "lower" | "upper" | undefined;
}

/** Options of {@link Linalg.solveSylvester} and {@link Linalg.solveLyapunov}. */
export interface EquationOptions extends SolverOptions {
  /** Solves a·x·b − x + q = 0, where Lyapunov's b is aᴴ. */
  discreteTime?: boolean | undefined;
}

const triangle: Rule = ['"lower" or "upper"', (value) => triangles.includes(value as string)];
const indexRange: Rule = ["[start, end]", (value) => Array.isArray(value) && value.length === 2 && Array.from(value).every(Number.isSafeInteger)];

/** The options that wasm/solvers/linalg.go reads, for the operations that have any. */
const rules: Record<string, Record<string, Rule>> = {
  eighGeneralized: { triangle, indexRange },
  truncatedSVD: { tolerance: real, seed: anything },
  nullSpace: { tolerance: real },
  pivotedQR: { fullMatrices: flag },
  solveSylvester: { discreteTime: flag },
  solveLyapunov: { discreteTime: flag },
  solveTriangular: { triangle },
};

type Pair<T extends ElementType> = [Matrix<T>, Matrix<T>];

/** The methods of `tm.linalg` that are in tilemat-solvers.wasm, which loads on first use. */
export abstract class Decompositions {
  /** @internal */
  protected readonly session: Session;

  /** @internal */
  constructor(session: Session) {
    this.session = session;
  }

  /**
   * Decomposes a square matrix. The values are a complex column, by falling magnitude, and column i of
   * the vectors belongs to value i, and has a norm of 1. Those of a real matrix come in exact conjugate pairs.
   */
  async eig<T extends ElementType>(
    a: Operand<T>,
    options?: SolverOptions,
  ): Promise<Results<{ values: Matrix<SpectrumOf<T>>; vectors: Matrix<SpectrumOf<T>> }>> {
    const [values, vectors] = await run<Pair<SpectrumOf<T>>>(this.session, "eig", options, [a]);
    return results({ values, vectors });
  }

  /** Returns the values of {@link eig} alone, for less work. */
  eigValues<T extends ElementType>(a: Operand<T>, options?: SolverOptions): Promise<Matrix<SpectrumOf<T>>> {
    return runForOne<SpectrumOf<T>>(this.session, "eigValues", options, [a]);
  }

  /** Returns a = z·t·zᴴ, with z unitary and t upper triangular. Of a real matrix, t has a 2×2 block for each pair of complex eigenvalues. */
  async schur<T extends ElementType>(a: Operand<T>, options?: SolverOptions): Promise<Results<{ t: Matrix<T>; z: Matrix<T> }>> {
    const [t, z] = await run<Pair<T>>(this.session, "schur", options, [a]);
    return results({ t, z });
  }

  /** Returns a = q·h·qᴴ, with q unitary and h zero below its first subdiagonal. */
  async hessenberg<T extends ElementType>(a: Operand<T>, options?: SolverOptions): Promise<Results<{ h: Matrix<T>; q: Matrix<T> }>> {
    const [h, q] = await run<Pair<T>>(this.session, "hessenberg", options, [a]);
    return results({ h, q });
  }

  /**
   * Solves a·x = λ·b·x, for a symmetric or Hermitian a and a positive definite b. The
   * values are an ascending column, and vectorsᴴ·b·vectors is the identity.
   */
  async eighGeneralized<T extends ElementType>(
    a: Operand<T>,
    b: Matrix<NoInfer<T>> | UntypedMatrix,
    options?: GeneralizedOptions,
  ): Promise<Results<{ values: Matrix<T>; vectors: Matrix<T> }>> {
    const [values, vectors] = await run<Pair<T>>(this.session, "eighGeneralized", options, [a, b]);
    return results({ values, vectors });
  }

  /** Returns the k largest singular values, and their columns of the u and v of `svd`, by iterating from a random start. */
  async truncatedSVD<T extends ElementType>(
    a: Operand<T>,
    k: number,
    options?: TruncatedSVDOptions,
  ): Promise<Results<{ u: Matrix<T>; s: Matrix<T>; v: Matrix<T> }>> {
    const seed = seedWords("truncatedSVD", options?.seed ?? 0);
    const [s, u, v] = await run<[Matrix<T>, ...Pair<T>]>(this.session, "truncatedSVD", options, [a], k, ...seed);
    return results({ u, s, v });
  }

  /** Returns orthonormal columns that span the x with a·x = 0. It refuses a batch, whose members might differ in their count. */
  nullSpace<T extends ElementType>(a: Operand<T>, options?: NullSpaceOptions): Promise<Matrix<T>> {
    return runForOne<T>(this.session, "nullSpace", options, [a]);
  }

  /** Factors a matrix with its columns reordered, so that the diagonal of r does not rise. Column i of q·r is column `columns[i]` of a. */
  async pivotedQR<T extends ElementType>(
    a: Operand<T>,
    options?: PivotedQROptions,
  ): Promise<Results<{ q: Matrix<T>; r: Matrix<T>; columns: Matrix<"int32"> }>> {
    const [q, r, columns] = await run<[...Pair<T>, Matrix<"int32">]>(this.session, "pivotedQR", options, [a]);
    return results({ q, r, columns });
  }

  /** Returns the principal square root. A real matrix with a negative eigenvalue has none: convert it to a complex type. */
  sqrtm<T extends ElementType>(a: Operand<T>, options?: SolverOptions): Promise<Matrix<T>> {
    return runForOne<T>(this.session, "sqrtm", options, [a]);
  }

  /** Returns the principal logarithm. A real matrix with a negative eigenvalue has none: convert it to a complex type. */
  logm<T extends ElementType>(a: Operand<T>, options?: SolverOptions): Promise<Matrix<T>> {
    return runForOne<T>(this.session, "logm", options, [a]);
  }

  /** Returns the x with a·x + x·b = q, for an m×m a, an n×n b and an m×n q. If it is nearly not unique, `x.warning` is set. */
  solveSylvester<T extends ElementType>(
    a: Operand<T>,
    b: Matrix<NoInfer<T>> | UntypedMatrix,
    q: Matrix<NoInfer<T>> | UntypedMatrix,
    options?: EquationOptions,
  ): Promise<Matrix<T>> {
    return runForOne<T>(this.session, "solveSylvester", options, [a, b, q]);
  }

  /** Returns the x with a·x + x·aᴴ = q. If q is Hermitian, x is exactly so. */
  solveLyapunov<T extends ElementType>(a: Operand<T>, q: Matrix<NoInfer<T>> | UntypedMatrix, options?: EquationOptions): Promise<Matrix<T>> {
    return runForOne<T>(this.session, "solveLyapunov", options, [a, q]);
  }

  /** Returns the x with a·x = b for a triangular a, by substitution. */
  solveTriangular<T extends ElementType>(a: Operand<T>, b: Matrix<NoInfer<T>> | UntypedMatrix, options?: TriangularOptions): Promise<Matrix<T>> {
    return runForOne<T>(this.session, "solveTriangular", options, [a, b]);
  }

  /**
   * Returns the x with a·x = b, for an n×n a that has only so many diagonals under and over its main one.
   * The band is (lower + upper + 1)×n, as in SciPy: element (i, j) of a is its element (upper + i − j, j).
   */
  solveBanded<T extends ElementType>(
    lower: number,
    upper: number,
    band: Operand<T>,
    b: Matrix<NoInfer<T>> | UntypedMatrix,
    options?: SolverOptions,
  ): Promise<Matrix<T>> {
    return runForOne<T>(this.session, "solveBanded", options, [band, b], lower, upper);
  }
}

/** Runs an operation on matrices and then integers. */
async function run<R extends Matrix[]>(session: Session, name: string, options: SolverOptions | undefined, matrices: Matrix[], ...integers: number[]): Promise<R> {
  const prepare = (loan: Loan) => {
    // As in the rest of linalg, a tolerance must be a number even where it has no use.
    checkValues(name, options ?? {}, { tolerance: real });
    return [...matrices.map((m) => loan.take(m)), ...integers.map((n) => checkInteger(name, n))];
  };
  return giveTo(ownerOf(matrices), await runSolver<R>(session, name, options, rules[name] ?? {}, prepare));
}

async function runForOne<T extends ElementType>(...call: Parameters<typeof run>): Promise<Matrix<T>> {
  const [x] = await run<[Matrix<T>]>(...call);
  return x;
}
