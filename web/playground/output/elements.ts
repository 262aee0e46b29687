// Reads the elements of a shown matrix.
import { formatParts, shortestFloat32, type Parts } from "./format.js";
import { widthOf, type MatrixOutput, type Numbers } from "./protocol.js";
import type { Place, Reading } from "./readout.js";

/** Returns a stored number, without the digits that widening it to float64 adds. */
export function numberAt(numbers: Numbers, index: number): number {
  const value = numbers[index] ?? NaN;
  return numbers instanceof Float32Array ? shortestFloat32(value) : value;
}

export function elementAt(matrix: MatrixOutput, i: number, j: number): Parts {
  const width = widthOf(matrix);
  return Array.from({ length: width }, (_, part) => numberAt(matrix.data, (i * matrix.cols + j) * width + part));
}

/** Returns the name of a row. In a batch, it starts with the number of the row's member. */
export function rowName({ rows, rowNames, members = 1 }: MatrixOutput, i: number): string {
  const rowsEach = rows / members;
  return rowNames?.[i] ?? (members > 1 ? `${Math.floor(i / rowsEach)}: ${i % rowsEach}` : String(i));
}

export function columnName({ header }: MatrixOutput, j: number): string {
  return header?.[j] ?? String(j);
}

export function readElement(matrix: MatrixOutput, [i, j]: Place): Reading {
  return { label: `[${rowName(matrix, i)}, ${columnName(matrix, j)}]`, value: formatParts(elementAt(matrix, i, j)) };
}

/** Returns the elements in row-major order, or their magnitudes if they are complex. */
export function realValues(matrix: MatrixOutput): Numbers {
  const { data, rows, cols } = matrix;
  if (widthOf(matrix) === 1) return data;
  return new Float64Array(rows * cols).map((_, at) => Math.hypot(data[2 * at] ?? NaN, data[2 * at + 1] ?? NaN));
}

/** The least and greatest finite values, which are Infinity and -Infinity if there are none, and the counts of the others. */
export interface Extent {
  low: number;
  high: number;
  nan: number;
  plusInfinity: number;
  minusInfinity: number;
}

/** Returns the extent of some lists. Finite values count only if they are above `floor`. */
export function extent(lists: readonly Numbers[], floor = -Infinity): Extent {
  let [low, high, nan, plusInfinity, minusInfinity] = [Infinity, -Infinity, 0, 0, 0];
  for (const list of lists) {
    for (let at = 0; at < list.length; at++) {
      const value = list[at] ?? NaN;
      if (value > floor && value < Infinity) {
        if (value < low) low = value;
        if (value > high) high = value;
      } else if (value === Infinity) plusInfinity++;
      else if (value === -Infinity) minusInfinity++;
      else if (Number.isNaN(value)) nan++;
    }
  }
  return { low, high, nan, plusInfinity, minusInfinity };
}
