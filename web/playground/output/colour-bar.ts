import { html } from "../dom.js";
import { cssColour, fractionOf, type ColourScale } from "./colours.js";
import { digitsWithin, formatNumber, shortestFloat32 } from "./format.js";
import type { Painter } from "./picture.js";

/** The pixels that a label needs between itself and the next. */
const labelHeight = 11;

/** Says what the colours of a heat map mean: a bar for the scale, and a key to the values that lie on none. */
export class ColourBar {
  readonly #bar = html("div", { className: "bar" });
  readonly #ticks = html("div", { className: "ticks" });
  readonly element = html("div", { className: "scale" }, this.#bar, this.#ticks);
  readonly key = html("ul", { className: "key" });
  /** The most characters that a label has had. */
  #labelLength = 0;

  /** An image in colour has no one scale, so it has only the key. */
  update({ scale, channels }: Painter, float32: boolean): void {
    const swatch = (colour: string) => {
      const element = html("i");
      element.style.background = colour;
      return element;
    };
    this.key.replaceChildren(...scale.key.map(({ name, colour, count }) => html("li", {}, swatch(cssColour(colour)), `${name} (${count})`)));
    this.element.hidden = channels > 1 || scale.extent.low > scale.extent.high;
    if (this.element.hidden) return;
    this.#bar.style.background = scale.gradient;
    const labels = ticks(scale, float32, this.#bar.clientHeight);
    this.#ticks.replaceChildren(...labels);
    // Labels that grew and shrank would shake the picture during an animation.
    this.#labelLength = Math.max(this.#labelLength, ...labels.map(({ textContent }) => textContent.length));
    this.#ticks.style.minWidth = `${this.#labelLength}ch`;
  }
}

/** Returns the labels of the ends, and of 0 or the middle where it has room. An end says if values lie beyond it. */
function ticks({ low, high, diverging, extent }: ColourScale, float32: boolean, height: number): HTMLElement[] {
  const short = (value: number) => (float32 ? shortestFloat32(value) : value);
  const digits = digitsWithin(low, high);
  const tick = (value: number, fraction: number, prefix = "") => {
    const element = html("span", {}, prefix + formatNumber(value, digits));
    element.style.setProperty("--fraction", String(fraction));
    return element;
  };
  if (low === high) return [tick(short(low), 0.5)];
  const middle = diverging ? 0 : Number((short(low) / 2 + short(high) / 2).toPrecision(digits));
  const fraction = fractionOf(middle, low, high);
  const hasRoom = Math.min(fraction, 1 - fraction) * height >= labelHeight;
  return [
    tick(short(high), 1, short(extent.high) > short(high) ? "≥ " : ""),
    ...(hasRoom ? [tick(middle, fraction)] : []),
    tick(short(low), 0, short(extent.low) < short(low) ? "≤ " : ""),
  ];
}
