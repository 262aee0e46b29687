import { seedWords } from "./elements.js";
import type { SpectrumOf } from "./fft.js";
import type { Matrix } from "./matrix.js";
import { anything, checkInteger, flag, real, type Rule } from "./options.js";
import type { Session } from "./session.js";
import { runSolver, type SolverOptions } from "./solvers.js";
import { triangles, type EighOptions, type FullOptions, type RankOptions, type SolverType } from "./solving.js";
import type { ElementType } from "./types.js";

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

  /** Runs an operation on matrices and then integers. */
  #run<R extends Matrix[]>(name: string, options: SolverOptions | undefined, matrices: Matrix[], ...integers: number[]): Promise<R> {
    return runSolver(this.session, name, options, rules[name] ?? {}, (loan) => [
      ...matrices.map((m) => loan.take(m)),
      ...integers.map((n) => checkInteger(name, n)),
    ]);
  }

  async #runForOne<T extends ElementType>(name: string, options: SolverOptions | undefined, matrices: Matrix[], ...integers: number[]) {
    const [x] = await this.#run<[Matrix<T>]>(name, options, matrices, ...integers);
    return x;
  }

  /**
   * Decomposes a square matrix. The values are a complex column, by falling magnitude, and column i of
   * the vectors belongs to value i, and has a norm of 1. Those of a real matrix come in exact conjugate pairs.
   */
  async eig<T extends SolverType>(
    a: Matrix<T>,
    options?: SolverOptions,
  ): Promise<{ values: Matrix<SpectrumOf<T>>; vectors: Matrix<SpectrumOf<T>> }> {
    const [values, vectors] = await this.#run<Pair<SpectrumOf<T>>>("eig", options, [a]);
    return { values, vectors };
  }

  /** Returns the values of {@link eig} alone, for less work. */
  eigValues<T extends SolverType>(a: Matrix<T>, options?: SolverOptions): Promise<Matrix<SpectrumOf<T>>> {
    return this.#runForOne<SpectrumOf<T>>("eigValues", options, [a]);
  }

  /** Returns a = z·t·zᴴ, with z unitary and t upper triangular. Of a real matrix, t has a 2×2 block for each pair of complex eigenvalues. */
  async schur<T extends SolverType>(a: Matrix<T>, options?: SolverOptions): Promise<{ t: Matrix<T>; z: Matrix<T> }> {
    const [t, z] = await this.#run<Pair<T>>("schur", options, [a]);
    return { t, z };
  }

  /** Returns a = q·h·qᴴ, with q unitary and h zero below its first subdiagonal. */
  async hessenberg<T extends SolverType>(a: Matrix<T>, options?: SolverOptions): Promise<{ h: Matrix<T>; q: Matrix<T> }> {
    const [h, q] = await this.#run<Pair<T>>("hessenberg", options, [a]);
    return { h, q };
  }

  /**
   * Solves a·x = λ·b·x, for a symmetric or Hermitian a and a positive definite b. The
   * values are an ascending column, and vectorsᴴ·b·vectors is the identity.
   */
  async eighGeneralized<T extends SolverType>(
    a: Matrix<T>,
    b: Matrix<NoInfer<T>>,
    options?: GeneralizedOptions,
  ): Promise<{ values: Matrix<T>; vectors: Matrix<T> }> {
    const [values, vectors] = await this.#run<Pair<T>>("eighGeneralized", options, [a, b]);
    return { values, vectors };
  }

  /** Returns the k largest singular values, and their columns of the u and v of `svd`, by iterating from a random start. */
  async truncatedSVD<T extends SolverType>(
    a: Matrix<T>,
    k: number,
    options?: TruncatedSVDOptions,
  ): Promise<{ u: Matrix<T>; s: Matrix<T>; v: Matrix<T> }> {
    const seed = seedWords("truncatedSVD", options?.seed ?? 0);
    const [s, u, v] = await this.#run<[Matrix<T>, ...Pair<T>]>("truncatedSVD", options, [a], k, ...seed);
    return { u, s, v };
  }

  /** Returns orthonormal columns that span the x with a·x = 0. It refuses a batch, whose members might differ in their count. */
  nullSpace<T extends SolverType>(a: Matrix<T>, options?: NullSpaceOptions): Promise<Matrix<T>> {
    return this.#runForOne<T>("nullSpace", options, [a]);
  }

  /** Factors a matrix with its columns reordered, so that the diagonal of r does not rise. Column i of q·r is column `columns[i]` of a. */
  async pivotedQR<T extends SolverType>(
    a: Matrix<T>,
    options?: PivotedQROptions,
  ): Promise<{ q: Matrix<T>; r: Matrix<T>; columns: Matrix<"int32"> }> {
    const [q, r, columns] = await this.#run<[...Pair<T>, Matrix<"int32">]>("pivotedQR", options, [a]);
    return { q, r, columns };
  }

  /** Returns the principal square root. A real matrix with a negative eigenvalue has none: convert it to a complex type. */
  sqrtm<T extends SolverType>(a: Matrix<T>, options?: SolverOptions): Promise<Matrix<T>> {
    return this.#runForOne<T>("sqrtm", options, [a]);
  }

  /** Returns the principal logarithm. A real matrix with a negative eigenvalue has none: convert it to a complex type. */
  logm<T extends SolverType>(a: Matrix<T>, options?: SolverOptions): Promise<Matrix<T>> {
    return this.#runForOne<T>("logm", options, [a]);
  }

  /** Returns the x with a·x + x·b = q, for an m×m a, an n×n b and an m×n q. If it is nearly not unique, `x.warning` is set. */
  solveSylvester<T extends SolverType>(
    a: Matrix<T>,
    b: Matrix<NoInfer<T>>,
    q: Matrix<NoInfer<T>>,
    options?: EquationOptions,
  ): Promise<Matrix<T>> {
    return this.#runForOne<T>("solveSylvester", options, [a, b, q]);
  }

  /** Returns the x with a·x + x·aᴴ = q. If q is Hermitian, x is exactly so. */
  solveLyapunov<T extends SolverType>(a: Matrix<T>, q: Matrix<NoInfer<T>>, options?: EquationOptions): Promise<Matrix<T>> {
    return this.#runForOne<T>("solveLyapunov", options, [a, q]);
  }

  /** Returns the x with a·x = b for a triangular a, by substitution. */
  solveTriangular<T extends SolverType>(a: Matrix<T>, b: Matrix<NoInfer<T>>, options?: TriangularOptions): Promise<Matrix<T>> {
    return this.#runForOne<T>("solveTriangular", options, [a, b]);
  }

  /**
   * Returns the x with a·x = b, for an n×n a that has only so many diagonals under and over its main one.
   * The band is (lower + upper + 1)×n, as in SciPy: element (i, j) of a is its element (upper + i − j, j).
   */
  solveBanded<T extends SolverType>(
    lower: number,
    upper: number,
    band: Matrix<T>,
    b: Matrix<NoInfer<T>>,
    options?: SolverOptions,
  ): Promise<Matrix<T>> {
    return this.#runForOne<T>("solveBanded", options, [band, b], lower, upper);
  }
}
