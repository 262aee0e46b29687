import { typeNumber, typeOption } from "./elements.js";
import { indexOfChoice } from "./errors.js";
import type { Matrix } from "./matrix.js";
import { readOptions } from "./options.js";
import type { Session } from "./session.js";
import type { Axis, ComplexOf, ElementType, Operand, PartOf, TypeOptions } from "./types.js";

/** The types that the Fourier transforms take. */
export type FFTType = "float32" | "float64" | "complex64" | "complex128";

/** The complex type of the transform of a matrix of type T. */
export type SpectrumOf<T extends ElementType> = ComplexOf<PartOf<T>>;

/** Whether each row is transformed, or each column. */
export type LineAxis = "perRow" | "perColumn";

/** The options of the Fourier transforms. */
export interface FFTOptions {
  /** Scales a transform and its inverse alike, by 1/√n. By default only the inverse is scaled, by 1/n. */
  orthonormal?: boolean;
}

// In the order of driver.Axis.
const axes: Axis[] = ["all", "perRow", "perColumn"];

/** Discrete Fourier transforms of any length, with NumPy's signs and scaling. They queue their work, and do not wait. */
export class FFT {
  /** @internal */
  private readonly session: Session;

  /** @internal */
  constructor(session: Session) {
    this.session = session;
  }

  /** Returns the transform of each row or column: X[k] = Σ x[j]·exp(−2πi·jk/n). The matrix may be real. */
  fft<T extends ElementType>(m: Operand<T, FFTType>, axis: LineAxis, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return transform(this.session, "fft.fft", m, options, axis, 0);
  }

  /** The inverse of {@link fft}. */
  ifft<T extends ElementType>(m: Operand<T, FFTType>, axis: LineAxis, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return transform(this.session, "fft.ifft", m, options, axis, 0);
  }

  /** Returns the first ⌊n/2⌋+1 outputs of the transform of each real row or column. The others are their conjugates. */
  rfft<T extends ElementType>(m: Operand<T, "float32" | "float64">, axis: LineAxis, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return transform(this.session, "fft.rfft", m, options, axis, 0);
  }

  /**
   * The inverse of {@link rfft}, which gives rows or columns of n elements. It first cuts
   * those of m to ⌊n/2⌋+1 elements, or pads them with zeros.
   */
  irfft<T extends ElementType>(m: Operand<T, FFTType>, n: number, axis: LineAxis, options?: FFTOptions): Matrix<PartOf<T>> {
    return transform(this.session, "fft.irfft", m, options, axis, n);
  }

  /** Returns the transform along both axes. The matrix may be real. */
  fft2<T extends ElementType>(m: Operand<T, FFTType>, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return transform(this.session, "fft.fft2", m, options, "perRow", 0);
  }

  /** The inverse of {@link fft2}. */
  ifft2<T extends ElementType>(m: Operand<T, FFTType>, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return transform(this.session, "fft.ifft2", m, options, "perRow", 0);
  }

  /** Returns the first ⌊cols/2⌋+1 columns of the transform of a real matrix along both axes. */
  rfft2<T extends ElementType>(m: Operand<T, "float32" | "float64">, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return transform(this.session, "fft.rfft2", m, options, "perRow", 0);
  }

  /** The inverse of {@link rfft2}. The result has the rows of m, and `cols` columns. */
  irfft2<T extends ElementType>(m: Operand<T, FFTType>, cols: number, options?: FFTOptions): Matrix<PartOf<T>> {
    return transform(this.session, "fft.irfft2", m, options, "perRow", cols);
  }

  /** Rotates each row or column so that frequency 0 is in the middle. With "all", it rotates along both axes. */
  shift<T extends ElementType>(m: Matrix<T>, axis: Axis = "all"): Matrix<T> {
    return shift(this.session, "fft.shift", m, axis);
  }

  /** Undoes {@link shift}. The two differ only where a length is odd. */
  inverseShift<T extends ElementType>(m: Matrix<T>, axis: Axis = "all"): Matrix<T> {
    return shift(this.session, "fft.inverseShift", m, axis);
  }

  /** Returns a column with the frequency of each output of {@link fft}, for n samples that lie `spacing` apart. */
  frequencies<T extends "float32" | "float64" = "float32">(n: number, spacing = 1, options?: TypeOptions<T>): Matrix<T> {
    return frequencies(this.session, "fft.frequencies", n, spacing, options);
  }

  /** Returns a column with the frequency of each output of {@link rfft}, for n samples that lie `spacing` apart. */
  realFrequencies<T extends "float32" | "float64" = "float32">(n: number, spacing = 1, options?: TypeOptions<T>): Matrix<T> {
    return frequencies(this.session, "fft.realFrequencies", n, spacing, options);
  }
}

const transformNames = ["orthonormal"];

function transform<T extends ElementType>(session: Session, name: string, m: unknown, options: FFTOptions | undefined, axis: Axis, n: number): Matrix<T> {
  return session.call(name, m, 1 + indexOfChoice(name, axes.slice(1), axis), n, readOptions(name, options, transformNames)?.orthonormal) as Matrix<T>;
}

function shift<T extends ElementType>(session: Session, name: string, m: Matrix<T>, axis: Axis): Matrix<T> {
  return session.call(name, m, indexOfChoice(name, axes, axis)) as Matrix<T>;
}

function frequencies<T extends ElementType>(session: Session, name: string, n: number, spacing: number, options: unknown): Matrix<T> {
  return session.call(name, typeNumber(name, typeOption(name, options) ?? "float32"), n, spacing) as Matrix<T>;
}
