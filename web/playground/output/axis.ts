import { fractionOf } from "./colours.js";
import { extent } from "./elements.js";
import { formatExact, formatScientific } from "./format.js";
import type { Numbers } from "./protocol.js";

/** The part of an axis that is left free at each end. */
const margin = 0.04;

export interface Tick {
  fraction: number;
  label: string;
}

/** Places values along one side of a plot. */
export class Axis {
  readonly #log: boolean;
  /** The ends of the values: on a log axis, their logarithms. */
  readonly #low: number;
  readonly #high: number;

  constructor(lists: Numbers[], log: boolean) {
    this.#log = log;
    const ends = extent(lists, log ? 0 : -Infinity);
    const [low, high] = ends.low <= ends.high ? [this.#warp(ends.low), this.#warp(ends.high)] : [0, 1];
    const room = low < high ? 0 : Math.abs(low) * 0.1 || 1;
    [this.#low, this.#high] = [Math.max(low - room, -Number.MAX_VALUE), Math.min(high + room, Number.MAX_VALUE)];
  }

  #warp(value: number): number {
    return this.#log ? Math.log10(Math.max(value, 0)) : value;
  }

  /** Returns how far along the axis a value is, from 0 to 1. It is infinite for one beyond any axis, and NaN for NaN. */
  fraction(value: number): number {
    return margin + (1 - 2 * margin) * fractionOf(this.#warp(value), this.#low, this.#high);
  }

  /** Returns about so many round values. Each label is exactly the value at its place. */
  ticks(count: number): Tick[] {
    const values = this.#log ? logTicks(this.#low, this.#high, count) : evenTicks(this.#low, this.#high, count);
    const onAxis = (candidates: number[]) => [...new Set(candidates)].filter((value) => this.fraction(value) >= 0 && this.fraction(value) <= 1);
    const round = onAxis(values);
    const chosen = round.length > 1 ? round : onAxis([this.#low, this.#high].map((end) => (this.#log ? 10 ** end : end)));
    // Even steps share a notation, so that 1.7e12 does not stand beside 1700000001000.
    return chosen.map((value) => ({ fraction: this.fraction(value), label: formatTick(value, this.#log ? [value] : chosen) }));
  }
}

/** Returns a label, with an exponent if that shortens the longest of a group of large values. */
function formatTick(value: number, group: number[]): string {
  const longest = (format: (member: number) => string) => Math.max(...group.map((member) => format(member).length));
  const isLarge = group.some((member) => Math.abs(member) >= 1e6);
  return value !== 0 && isLarge && longest(formatScientific) < longest(formatExact) ? formatScientific(value) : formatExact(value);
}

/** Returns the multiples of 1, 2 or 5 times a power of ten that cover a range. */
function evenTicks(low: number, high: number, count: number, leastStep = 0): number[] {
  const rough = Math.max(high / count - low / count, leastStep);
  // Values a few bits apart have no round ones between them.
  if (rough < 1e-15 * Math.abs(low)) return [];
  const power = Math.floor(Math.log10(rough));
  const factor = [1, 2, 5].find((candidate) => candidate * 10 ** power >= rough * 0.8) ?? 10;
  const first = Math.floor(low / 10 ** power / factor);
  // Parsing gives 0.3 where multiplying gives 0.30000000000000004.
  return Array.from({ length: 2 * count + 2 }, (_, k) => Number(`${(first + k) * factor}e${power}`));
}

function logTicks(low: number, high: number, count: number): number[] {
  if (high - low < 0.9) return evenTicks(10 ** low, 10 ** high, count);
  if (high - low > 2.5) return evenTicks(low, high, count, 1).map((power) => Number(`1e${power}`));
  return [0, 1, 2, 3].flatMap((decade) => [1, 2, 5].map((factor) => Number(`${factor}e${Math.floor(low) + decade}`)));
}
