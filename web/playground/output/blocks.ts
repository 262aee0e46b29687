// Reduces a heat map to fewer cells than it has elements, and keeps what stands out.
import type { ColourScale } from "./colours.js";
import type { Numbers } from "./protocol.js";

/** A rectangle of elements. */
export interface Region {
  top: number;
  left: number;
  rows: number;
  cols: number;
}

/** A region cut into blocks. Block (x, y) starts at rowEdges[y] and colEdges[x], and ends where the next starts. */
export interface Blocks {
  rowEdges: Int32Array;
  colEdges: Int32Array;
  width: number;
  height: number;
}

/** For each block, the indices of some of its elements, or -1 where it has no such element, and the value midway between its least and greatest. */
type Candidates = Record<"least" | "greatest" | "nonFinite", Int32Array> & { middles: Float64Array };

export function cut({ top, left, rows, cols }: Region, width: number, height: number): Blocks {
  const edges = (first: number, size: number, count: number) => new Int32Array(count + 1).map((_, k) => first + Math.round((k * size) / count));
  return { rowEdges: edges(top, rows, height), colEdges: edges(left, cols, width), width, height };
}

/**
 * Returns the index of the element that stands for each block of a matrix: one that is not finite, or else
 * the least or the greatest, whichever differs more from the blocks around. So both spikes and dips show.
 */
export function extremes(values: Numbers, cols: number, blocks: Blocks, scale: ColourScale): Int32Array {
  const { width, height } = blocks;
  const { least, greatest, nonFinite, middles } = candidates(values, cols, blocks, scale);
  const shown = greatest.slice();
  const shows = (block: number, value: number | undefined) => Object.is(values[shown[block] ?? -1], value);
  for (let y = 0, block = 0; y < height; y++) {
    for (let x = 0; x < width; x++, block++) {
      if (isBelowNeighbours(middles, x, y, blocks)) shown[block] = least[block] ?? -1;
      const at = nonFinite[block] ?? -1;
      if (at < 0) continue;
      // Scattered NaNs are in every block, and would hide all else. Yielding where two neighbours show them leaves a chequer.
      const yields = shown[block] !== -1 && x > 0 && y > 0 && shows(block - 1, values[at]) && shows(block - width, values[at]);
      if (!yields) shown[block] = at;
    }
  }
  if (scale.key.length === 0) return shown;
  // The matrix's own extremes also win over a kind of value that shows elsewhere.
  for (const [indices, extreme] of [[least, scale.extent.low], [greatest, scale.extent.high]] as const) {
    const block = indices.findIndex((at) => values[at] === extreme);
    const cover = values[shown[block] ?? -1] ?? 0;
    if (!Number.isFinite(cover) && shown.some((_, other) => other !== block && shows(other, cover))) shown[block] = indices[block] ?? -1;
  }
  return shown;
}

function candidates(values: Numbers, cols: number, { rowEdges, colEdges, width, height }: Blocks, scale: ColourScale): Candidates {
  const count = width * height;
  const found = { least: new Int32Array(count), greatest: new Int32Array(count), nonFinite: new Int32Array(count), middles: new Float64Array(count) };
  for (let y = 0, block = 0; y < height; y++) {
    for (let x = 0; x < width; x++, block++) {
      const left = colEdges[x] ?? 0, right = colEdges[x + 1] ?? 0, bottom = rowEdges[y + 1] ?? 0;
      let low = Infinity, high = -Infinity, nonFinite = 0, lowAt = -1, highAt = -1, nonFiniteAt = -1;
      for (let i = rowEdges[y] ?? 0; i < bottom; i++) {
        for (let at = i * cols + left; at < i * cols + right; at++) {
          const value = values[at] ?? NaN;
          if (!Number.isFinite(value)) {
            if (!scale.outranks(value, nonFinite)) continue;
            nonFinite = value;
            nonFiniteAt = at;
            continue;
          }
          if (value < low) {
            low = value;
            lowAt = at;
          }
          if (value > high) {
            high = value;
            highAt = at;
          }
        }
      }
      found.least[block] = lowAt;
      found.greatest[block] = highAt;
      found.nonFinite[block] = nonFiniteAt;
      found.middles[block] = low / 2 + high / 2;
    }
  }
  return found;
}

/** Reports whether an entry of a grid is below the mean of those around it that are not NaN. */
function isBelowNeighbours(grid: Float64Array, x: number, y: number, { width, height }: Blocks): boolean {
  const own = grid[y * width + x] ?? NaN;
  const left = Math.max(x - 1, 0), right = Math.min(x + 1, width - 1), bottom = Math.min(y + 1, height - 1);
  let excess = 0;
  for (let row = Math.max(y - 1, 0); row <= bottom; row++) {
    for (let at = row * width + left; at <= row * width + right; at++) {
      const difference = (grid[at] ?? NaN) - own;
      if (!Number.isNaN(difference)) excess += difference;
    }
  }
  return excess > 0;
}
