import { extent, formatNumber } from "./format.js";

/** Places values along one side of a plot. */
export class Axis {
  readonly #log: boolean;
  readonly #low: number;
  readonly #high: number;

  constructor(lists: Iterable<number>[], log: boolean) {
    this.#log = log;
    const [low = 0, high = 1] = extent(lists, log ? 0 : -Infinity)?.map((value) => this.#warp(value)) ?? [];
    const margin = (high / 2 - low / 2) * 0.08 || Math.abs(low) * 0.1 || 1;
    [this.#low, this.#high] = [low - margin, high + margin];
  }

  #warp(value: number): number {
    return this.#log ? Math.log10(value) : value;
  }

  /** Returns how far along the axis a value is, from 0 to 1. It is not finite for one that has no place. */
  fraction(value: number): number {
    return (this.#warp(value) - this.#low) / (this.#high - this.#low);
  }

  /** Returns about so many round values, with their labels. */
  ticks(count: number): { value: number; label: string }[] {
    const values = this.#log ? logTicks(this.#low, this.#high, count) : evenTicks(this.#low, this.#high, count);
    return values.map((value) => ({ value, label: formatNumber(value, 12) }));
  }
}

/** Returns the multiples, within a range, of 1, 2 or 5 times a power of ten. */
function evenTicks(low: number, high: number, count: number, leastStep = 0): number[] {
  const rough = Math.max((high - low) / count, leastStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough * 0.8) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: 2 * count }, (_, k) => (first + k) * step).filter((value) => value <= high);
}

function logTicks(low: number, high: number, count: number): number[] {
  if (high - low < 0.7) return evenTicks(10 ** low, 10 ** high, count);
  if (high - low > 2.5) return evenTicks(low, high, count, 1).map((power) => 10 ** power);
  const values = [0, 1, 2, 3].flatMap((decade) => [1, 2, 5].map((factor) => factor * 10 ** (Math.floor(low) + decade)));
  return values.filter((value) => value >= 10 ** low && value <= 10 ** high);
}
