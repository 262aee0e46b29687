import { badArgument } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { warnOfUnknown } from "./options.js";
import type { Session } from "./session.js";
import type { Complex, ElementType } from "./types.js";

/** The real types that the BLAS takes. */
export type RealBlasType = "float16" | "float32" | "float64";
/** The types that the BLAS takes. */
export type BlasType = RealBlasType | "complex64" | "complex128";

/** `rowMajor` or `colMajor`. This and the other options have CBLAS's values. */
export type Layout = 101 | 102;
/** `noTrans`, `trans` or `conjTrans`: op(A) is A, Aᵀ or Aᴴ. */
export type Transpose = 111 | 112 | 113;
/** `upper` or `lower`: the triangle that is stored, in the view as it is passed. */
export type Uplo = 121 | 122;
/** `nonUnit`, or `unit` if the diagonal is taken as ones. */
export type Diag = 131 | 132;
/** `left` or `right`: where the special matrix stands in a product. */
export type Side = 141 | 142;
/** `crossCorrelation`, or `convolution` to take a kernel's taps backwards. */
export type KernelMode = 151 | 152;

/** A modified Givens rotation. */
export interface Rotation {
  /** Which elements are given: −2 none, −1 all, 0 those off the diagonal, 1 those on it. */
  flag: -2 | -1 | 0 | 1;
  /** h11, h21, h12 and h22. */
  h: readonly [number, number, number, number];
}

/** The geometry of a convolution. An image has a row for each channel, of `height`·`width` pixels. */
export interface ConvolutionWindow {
  /** By default, `crossCorrelation`. */
  mode?: KernelMode;
  channels: number;
  height: number;
  width: number;
  kernelHeight: number;
  kernelWidth: number;
  /** The rows of zeros above the image, and below it. */
  padHeight?: number;
  /** The columns of zeros on each side of the image. */
  padWidth?: number;
  /** The rows between the kernel's positions; by default, 1. */
  strideHeight?: number;
  strideWidth?: number;
  /** The rows between the kernel's taps; by default, 1. */
  dilationHeight?: number;
  dilationWidth?: number;
}

const windowNames = ["mode", "channels", "height", "width", ...["kernel", "pad", "stride", "dilation"].flatMap((name) => [`${name}Height`, `${name}Width`])];

/** Returns a window as the numbers that wasm/blas.go reads. @internal */
export function windowArguments(w: ConvolutionWindow): number[] {
  requireObject("a window", w);
  warnOfUnknown("blas", w, windowNames);
  return [
    ...[w.mode ?? 0, w.channels],
    ...[w.height, w.kernelHeight, w.padHeight ?? 0, w.strideHeight ?? 1, w.dilationHeight ?? 1],
    ...[w.width, w.kernelWidth, w.padWidth ?? 0, w.strideWidth ?? 1, w.dilationWidth ?? 1],
  ];
}

/** Returns a rotation as the numbers that wasm/blas.go reads. @internal */
export function rotationArguments(rotation: Rotation): number[] {
  requireObject("a rotation", rotation);
  requireObject("an array as the rotation's h", rotation.h);
  const { flag, h } = rotation;
  return [flag, h[0], h[1], h[2], h[3]];
}

function requireObject(expected: string, value: unknown): void {
  if (typeof value !== "object" || value === null) throw badArgument("blas", expected, value);
}

/** The part of `tm.blas` that is not a routine on matrices: options, views and rotations. */
export class BlasBase {
  readonly rowMajor = 101;
  readonly colMajor = 102;
  readonly noTrans = 111;
  readonly trans = 112;
  readonly conjTrans = 113;
  readonly upper = 121;
  readonly lower = 122;
  readonly nonUnit = 131;
  readonly unit = 132;
  readonly left = 141;
  readonly right = 142;
  readonly crossCorrelation = 151;
  readonly convolution = 152;

  /** @internal */
  readonly session: Session;

  /** @internal */
  constructor(session: Session) {
    this.session = session;
  }

  /**
   * Returns the column of `n` elements of `data` that lie `inc` apart, from `offset`
   * on. A negative `inc` takes the same elements backwards. The data is a vector,
   * or a contiguous matrix read row after row; the result shares its storage.
   */
  vector<T extends ElementType>(data: Matrix<T>, n: number, offset: number, inc: number): Matrix<T> {
    return this.session.call("blas.vector", data, n, offset, inc) as Matrix<T>;
  }

  /** Returns the view whose rows, or columns if the layout is `colMajor`, lie `ld` apart in `data` from `offset` on. */
  general<T extends ElementType>(layout: Layout, data: Matrix<T>, rows: number, cols: number, offset: number, ld: number): Matrix<T> {
    return this.session.call("blas.general", layout, data, rows, cols, offset, ld) as Matrix<T>;
  }

  /** Returns a view of `a`, of its transpose or of its conjugate transpose. */
  op<T extends ElementType>(trans: Transpose, a: Matrix<T>): Matrix<T> {
    return this.session.call("blas.op", trans, a) as Matrix<T>;
  }

  /** Returns the height and the width of a convolution's result. */
  output(window: ConvolutionWindow): [height: number, width: number] {
    return this.session.call("blas.output", ...windowArguments(window)) as [number, number];
  }

  /**
   * Returns the rotation with which `rot` takes (a, b) to (r, 0), in double precision.
   * `r` has the sign of the larger, and `z` encodes `c` and `s` as in the reference BLAS.
   */
  rotg(a: number, b: number): { c: number; s: number; r: number; z: number };
  /** Returns the rotation with which `rot` takes (a, b) to (r, 0). `r` has the phase of `a`. */
  rotg(a: Complex | number, b: Complex | number): { c: number; s: Complex; r: Complex };
  rotg(a: Complex | number, b: Complex | number): unknown {
    return this.session.call("blas.rotg", a, b);
  }

  /**
   * Returns the modified rotation with which `rotm` clears the second element of
   * (√d1·x1, √d2·y1), and the new `d1`, `d2` and `x1`. Where there is none, all are 0.
   */
  rotmg(d1: number, d2: number, x1: number, y1: number): Rotation & { d1: number; d2: number; x1: number } {
    return this.session.call("blas.rotmg", d1, d2, x1, y1) as Rotation & { d1: number; d2: number; x1: number };
  }
}
