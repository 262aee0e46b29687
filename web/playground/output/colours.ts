// The colour scales of heat maps. Each changes steadily in lightness, so it reads without colour vision.
import { extent } from "./format.js";

type Colour = [red: number, green: number, blue: number];

const palettes = {
  grey: [[0, 0, 0], [255, 255, 255]],
  rising: [[16, 14, 52], [78, 30, 122], [160, 48, 122], [228, 86, 84], [250, 164, 72], [252, 244, 176]],
  signed: [[28, 78, 160], [104, 162, 216], [244, 243, 238], [238, 146, 98], [176, 44, 40]],
} satisfies Record<string, Colour[]>;

const missing: Colour = [120, 170, 130];
const levels = 256;

/** Maps values to colours. */
export class ColourScale {
  readonly low: number;
  readonly high: number;
  readonly #stops: Colour[];
  readonly #table: Colour[];

  /** Without a range, it spans the values: evenly about 0 if they have both signs. */
  constructor(values: Iterable<number>, range: number[] | undefined, image: boolean) {
    let [low = 0, high = 1] = range ?? extent([values]) ?? [];
    // An image's levels run from 0 to 1, and an approximation of one overshoots a little.
    if (image && !range && low > -0.5 && high < 1.5) [low, high] = [0, 1];
    const signed = !image && low < 0 && high > 0;
    if (signed && !range) [low, high] = [-Math.max(-low, high), Math.max(-low, high)];
    [this.low, this.high] = [low, high];
    this.#stops = image ? palettes.grey : signed ? palettes.signed : palettes.rising;
    this.#table = Array.from({ length: levels }, (_, level) => blend(this.#stops, level / (levels - 1)));
  }

  colourOf(value: number): Colour {
    if (Number.isNaN(value)) return missing;
    // Halving keeps the widest range finite.
    const fraction = (value / 2 - this.low / 2) / (this.high / 2 - this.low / 2) || 0;
    return this.#table[Math.round(Math.min(Math.max(fraction, 0), 1) * (levels - 1))] ?? missing;
  }

  /** The scale as a CSS image, with the high end on top. */
  get gradient(): string {
    return `linear-gradient(to top, ${this.#stops.map((colour) => `rgb(${colour.join(" ")})`).join(", ")})`;
  }
}

function blend(stops: Colour[], fraction: number): Colour {
  const place = fraction * (stops.length - 1);
  const [below = missing, above = below] = stops.slice(Math.floor(place));
  const mix = (c: 0 | 1 | 2) => below[c] + (above[c] - below[c]) * (place % 1);
  return [mix(0), mix(1), mix(2)];
}
