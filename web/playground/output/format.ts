// Numbers as people read them. Downloads keep every digit.
import { widthOf, type MatrixOutput } from "./protocol.js";

/** Returns a whole number in full, and any other to so many significant digits. */
export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value) || (Number.isInteger(value) && size < 1e10)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return size < 1e-3 || size >= 1e6 ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${formatNumber(bytes / 1000 ** power, 3)} ${units[power] ?? ""}`;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${formatNumber(milliseconds, 3)} ms` : `${formatNumber(milliseconds / 1000, 3)} s`;
}

/** Returns element (i, j) as text. */
export function formatElement(matrix: MatrixOutput, i: number, j: number, digits: number): string {
  const width = widthOf(matrix);
  const [re = NaN, im = NaN] = matrix.data.subarray((i * matrix.cols + j) * width);
  const real = formatNumber(re, digits);
  return width === 1 ? real : `${real}${im < 0 ? "-" : "+"}${formatNumber(Math.abs(im), digits)}i`;
}

/** Returns the elements in row-major order, or their magnitudes if they are complex. */
export function realValues(matrix: MatrixOutput): MatrixOutput["data"] {
  const { data, rows, cols } = matrix;
  if (widthOf(matrix) === 1) return data;
  return new Float64Array(rows * cols).map((_, at) => Math.hypot(data[2 * at] ?? NaN, data[2 * at + 1] ?? NaN));
}

/** Returns the least and greatest finite values above a floor, or undefined if there are none. */
export function extent(lists: Iterable<number>[], floor = -Infinity): [low: number, high: number] | undefined {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists) {
    for (const value of list) {
      if (!(value > floor && value < Infinity)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : undefined;
}
