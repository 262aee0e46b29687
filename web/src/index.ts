/**
 * Dense and sparse matrices on the GPU through WebGPU, or on the CPU.
 *
 * ```js
 * const tm = await open();
 * const a = tm.matrix([[1, 2], [3, 4]]);
 * await a.matMul(a.t()).toArray();
 * ```
 *
 * Operations queue their work and return at once; only reads wait.
 * @module
 */
export type { Blas } from "./blas.gen.js";
export type { BlasType, ConvolutionWindow, Diag, KernelMode, Layout, RealBlasType, Rotation, Side, Transpose, Uplo } from "./blas.js";
export type {
  EquationOptions,
  GeneralizedOptions,
  NullSpaceOptions,
  PivotedQROptions,
  TriangularOptions,
  TruncatedSVDOptions,
} from "./decompositions.js";
export { TilematError, type ErrorCode } from "./errors.js";
export type { ExplicitScope } from "./explicit-scope.js";
export type { CholeskyFactorization, Factorization, LUFactorization, QRFactorization } from "./factorization.js";
export type { FFT, FFTOptions, FFTType, LineAxis, SpectrumOf } from "./fft.js";
export type { Linalg } from "./linalg.js";
export type { FileColumn, FileFormat, IO, ReadOptions, ReadResult, SparseReadResult, WriteOptions } from "./io.js";
export { Matrix } from "./matrix.js";
export { devices, open, type DevicesOptions, type OpenOptions } from "./open.js";
export type { FunctionOperator, Operator, Product } from "./operator.js";
export type { FromPixelsOptions, PixelOptions, Pixels, PixelSource, PixelType } from "./pixels.js";
export type { Resource } from "./resource.js";
export type { Scope } from "./scope.js";
export type { SolverOptions } from "./solvers.js";
export type { EighOptions, FullOptions, LogDet, RankOptions, SolverType, SymmetricOptions } from "./solving.js";
export type { EigshOptions, EntryValues, FunctionOptions, IterationOptions, IterationStats, Sparse, SparseSolveOptions } from "./sparse.js";
export { SparseMatrix, type Triplets } from "./sparse-matrix.js";
export type { Tilemat } from "./tilemat.js";
export type * from "./types.js";
export { version } from "./version.js";
