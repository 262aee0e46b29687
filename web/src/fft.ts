import { typeNumber, typeOption } from "./elements.js";
import { indexOfChoice, optionsOf } from "./errors.js";
import type { Matrix } from "./matrix.js";
import type { Session } from "./session.js";
import type { Axis, ComplexOf, ElementType, PartOf, TypeOptions } from "./types.js";

/** The types that the Fourier transforms take. */
export type FFTType = "float32" | "float64" | "complex64" | "complex128";

/** The complex type of the transform of a matrix of type T. */
export type SpectrumOf<T extends FFTType> = ComplexOf<PartOf<T>>;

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
  readonly #session: Session;

  /** @internal */
  constructor(session: Session) {
    this.#session = session;
  }

  /** Returns the transform of each row or column: X[k] = Σ x[j]·exp(−2πi·jk/n). The matrix may be real. */
  fft<T extends FFTType>(m: Matrix<T>, axis: LineAxis, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return this.#transform("fft.fft", m, options, axis, 0);
  }

  /** The inverse of {@link fft}. */
  ifft<T extends FFTType>(m: Matrix<T>, axis: LineAxis, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return this.#transform("fft.ifft", m, options, axis, 0);
  }

  /** Returns the first ⌊n/2⌋+1 outputs of the transform of each real row or column. The others are their conjugates. */
  rfft<T extends "float32" | "float64">(m: Matrix<T>, axis: LineAxis, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return this.#transform("fft.rfft", m, options, axis, 0);
  }

  /**
   * The inverse of {@link rfft}, which gives rows or columns of n elements. It first cuts
   * those of m to ⌊n/2⌋+1 elements, or pads them with zeros.
   */
  irfft<T extends FFTType>(m: Matrix<T>, n: number, axis: LineAxis, options?: FFTOptions): Matrix<PartOf<T>> {
    return this.#transform("fft.irfft", m, options, axis, n);
  }

  /** Returns the transform along both axes. The matrix may be real. */
  fft2<T extends FFTType>(m: Matrix<T>, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return this.#transform("fft.fft2", m, options, "perRow", 0);
  }

  /** The inverse of {@link fft2}. */
  ifft2<T extends FFTType>(m: Matrix<T>, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return this.#transform("fft.ifft2", m, options, "perRow", 0);
  }

  /** Returns the first ⌊cols/2⌋+1 columns of the transform of a real matrix along both axes. */
  rfft2<T extends "float32" | "float64">(m: Matrix<T>, options?: FFTOptions): Matrix<SpectrumOf<T>> {
    return this.#transform("fft.rfft2", m, options, "perRow", 0);
  }

  /** The inverse of {@link rfft2}. The result has the rows of m, and `cols` columns. */
  irfft2<T extends FFTType>(m: Matrix<T>, cols: number, options?: FFTOptions): Matrix<PartOf<T>> {
    return this.#transform("fft.irfft2", m, options, "perRow", cols);
  }

  #transform<T extends ElementType>(name: string, m: unknown, options: FFTOptions | undefined, axis: Axis, n: number): Matrix<T> {
    return this.#session.call(name, m, 1 + indexOfChoice(name, axes.slice(1), axis), n, optionsOf(name, options)?.orthonormal) as Matrix<T>;
  }

  /** Rotates each row or column so that frequency 0 is in the middle. With "all", it rotates along both axes. */
  shift<T extends ElementType>(m: Matrix<T>, axis: Axis = "all"): Matrix<T> {
    return this.#shift("fft.shift", m, axis);
  }

  /** Undoes {@link shift}. The two differ only where a length is odd. */
  inverseShift<T extends ElementType>(m: Matrix<T>, axis: Axis = "all"): Matrix<T> {
    return this.#shift("fft.inverseShift", m, axis);
  }

  #shift<T extends ElementType>(name: string, m: Matrix<T>, axis: Axis): Matrix<T> {
    return this.#session.call(name, m, indexOfChoice(name, axes, axis)) as Matrix<T>;
  }

  /** Returns a column with the frequency of each output of {@link fft}, for n samples that lie `spacing` apart. */
  frequencies<T extends "float32" | "float64" = "float32">(n: number, spacing = 1, options?: TypeOptions<T>): Matrix<T> {
    return this.#frequencies("fft.frequencies", n, spacing, options);
  }

  /** Returns a column with the frequency of each output of {@link rfft}, for n samples that lie `spacing` apart. */
  realFrequencies<T extends "float32" | "float64" = "float32">(n: number, spacing = 1, options?: TypeOptions<T>): Matrix<T> {
    return this.#frequencies("fft.realFrequencies", n, spacing, options);
  }

  #frequencies<T extends ElementType>(name: string, n: number, spacing: number, options: unknown): Matrix<T> {
    return this.#session.call(name, typeNumber(name, typeOption(name, options) ?? "float32"), n, spacing) as Matrix<T>;
  }
}
