// The colour scales of heat maps. Each changes steadily in lightness, so it reads without colour vision.
import { extent, type Extent } from "./elements.js";
import type { Numbers } from "./protocol.js";

export type Colour = readonly [red: number, green: number, blue: number];

const palettes = {
  grey: [[0, 0, 0], [255, 255, 255]],
  sequential: [[16, 14, 52], [78, 30, 122], [160, 48, 122], [228, 86, 84], [250, 164, 72], [252, 244, 176]],
  diverging: [[28, 78, 160], [104, 162, 216], [244, 243, 238], [238, 146, 98], [176, 44, 40]],
} satisfies Record<string, Colour[]>;

/** The values that lie on no scale, in colours that are in no palette. */
const nonFinite = {
  nan: { name: "NaN", colour: [96, 168, 120] },
  plusInfinity: { name: "+Infinity", colour: [255, 0, 255] },
  minusInfinity: { name: "−Infinity", colour: [0, 240, 240] },
} as const;

/** Odd, so that a diverging palette has a level for 0. */
const levels = 255;

function kindOf(value: number): keyof typeof nonFinite {
  if (Number.isNaN(value)) return "nan";
  return value > 0 ? "plusInfinity" : "minusInfinity";
}

/** Returns how far a value lies from low to high, as 0 to 1. */
export function fractionOf(value: number, low: number, high: number): number {
  // Halving keeps the widest range finite, and would lose the narrowest.
  return high - low < Infinity ? (value - low) / (high - low) : (value / 2 - low / 2) / (high / 2 - low / 2);
}

/** Maps values to colours. */
export class ColourScale {
  readonly low: number;
  readonly high: number;
  /** Whether the scale spans 0, and is white there. */
  readonly diverging: boolean;
  /** That of the values, which may reach beyond the scale. */
  readonly extent: Extent;
  readonly #table: Colour[];
  /** The values at the ends of the palette. A diverging one is as steep on both sides of 0, so one end may go unused. */
  readonly #paletteLow: number;
  readonly #paletteHigh: number;

  /** Without a range, it spans the finite values. */
  constructor(values: Numbers, range: number[] | undefined, image: boolean) {
    this.extent = extent([values]);
    let [low = this.extent.low, high = this.extent.high] = range ?? [];
    // An image's levels run from 0 to 1, and an approximation of one overshoots a little.
    if (image && !range && low > -0.5 && high < 1.5) [low, high] = [0, 1];
    [this.low, this.high] = [low, high];
    this.diverging = !image && low < 0 && high > 0;
    const reach = Math.max(-low, high);
    [this.#paletteLow, this.#paletteHigh] = this.diverging ? [-reach, reach] : [low, high];
    const stops = image ? palettes.grey : this.diverging ? palettes.diverging : palettes.sequential;
    this.#table = Array.from({ length: levels }, (_, level) => blend(stops, level / (levels - 1)));
  }

  /** Returns the place of a finite value in the palette, from 0 to 1. */
  levelOf(value: number): number {
    return Math.min(Math.max(fractionOf(value, this.#paletteLow, this.#paletteHigh) || 0, 0), 1);
  }

  colourOf(value: number): Colour {
    if (!Number.isFinite(value)) return nonFinite[kindOf(value)].colour;
    return this.#table[Math.round(this.levelOf(value) * (levels - 1))] ?? nonFinite.nan.colour;
  }

  /** Reports whether a value that is not finite should show in place of another. The rarer kind does, so that a common one cannot hide it. */
  outranks(value: number, other: number): boolean {
    return Number.isFinite(other) || this.extent[kindOf(value)] < this.extent[kindOf(other)];
  }

  /** The kinds of values that occur and are not finite. */
  get key(): { name: string; colour: Colour; count: number }[] {
    return [NaN, Infinity, -Infinity].map(kindOf).map((kind) => ({ ...nonFinite[kind], count: this.extent[kind] })).filter(({ count }) => count > 0);
  }

  /** The scale as a CSS image, with the high end on top. */
  get gradient(): string {
    const steps = 40;
    const stop = (_: unknown, k: number) => cssColour(this.colourOf(this.low * (1 - k / steps) + this.high * (k / steps)));
    return `linear-gradient(to top, ${Array.from({ length: steps + 1 }, stop).join(", ")})`;
  }
}

export function cssColour(colour: Colour): string {
  return `rgb(${colour.join(" ")})`;
}

function blend(stops: Colour[], fraction: number): Colour {
  const place = fraction * (stops.length - 1);
  const [below = nonFinite.nan.colour, above = below] = stops.slice(Math.floor(place));
  const mix = (c: 0 | 1 | 2) => below[c] + (above[c] - below[c]) * (place % 1);
  return [mix(0), mix(1), mix(2)];
}
