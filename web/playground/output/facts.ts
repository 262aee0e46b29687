import { html } from "../dom.js";
import { Card } from "./card.js";
import { digitsToStandAlone, digitsToTellApart, formatParts, type Parts } from "./format.js";
import type { FactsOutput } from "./protocol.js";
import { Readout } from "./readout.js";
import type { View } from "./view.js";

type Fact = FactsOutput["facts"][number];

/** Shows named numbers and texts. A number that is rounded says so, and the readout has all its digits. */
export class FactsCard implements View<FactsOutput> {
  readonly element: HTMLElement;
  readonly #card: Card;
  readonly #list = html("dl");
  readonly #readout: Readout;
  #facts: Fact[] = [];

  constructor(title: string) {
    const surface = html("div", { role: "group", ariaLabel: "Named values. The arrow keys read them in full." }, this.#list);
    this.#readout = new Readout(surface, {
      size: () => [1, this.#facts.length],
      placeAt: ({ target }) => {
        const index = [...this.#list.children].findIndex((tile) => tile.contains(target as Node));
        return index < 0 ? undefined : [0, index];
      },
      read: ([, index]) => {
        const { name = "", value = "" } = this.#facts[index] ?? {};
        return { label: name, value: typeof value === "string" ? value : formatParts(partsOf(value)) };
      },
      mark: (place) => {
        [...this.#list.children].forEach((tile, index) => tile.classList.toggle("marked", index === place?.[1]));
      },
    });
    this.#card = new Card(title, "facts");
    this.#card.body.append(surface, this.#readout.element);
    this.element = this.#card.element;
  }

  update({ facts }: FactsOutput): void {
    this.#facts = facts;
    const numbers = facts.flatMap(({ value }) => partsOf(value));
    const tile = ({ name, value }: Fact) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, typeof value === "string" ? value : namedNumber(partsOf(value), numbers)));
    this.#list.replaceChildren(...facts.map(tile));
    this.#readout.refresh();
    this.#card.offer({ json: () => new Blob([toJSON(facts)]) });
  }
}

function partsOf(value: Fact["value"]): Parts {
  if (typeof value === "string") return [];
  return typeof value === "number" ? [value] : [value.re, value.im];
}

/** Returns a number with the digits that tell it from the others on its card. */
function namedNumber(parts: Parts, others: number[]): HTMLElement {
  const closeTo = (part: number) => Float64Array.from(others.filter((other) => Math.abs(other - part) <= 1e-4 * Math.abs(part)));
  const digits = Math.max(...parts.flatMap((part) => [digitsToStandAlone(part), digitsToTellApart(closeTo(part))]));
  const [text, exact] = [formatParts(parts, digits), formatParts(parts)];
  return html("data", { value: exact, className: text === exact ? "" : "rounded" }, text);
}

function toJSON(facts: Fact[]): string {
  // JSON has no NaN or infinity.
  const spell = (_: string, value: unknown) => (typeof value === "number" && !Number.isFinite(value) ? String(value) : value);
  return JSON.stringify(Object.fromEntries(facts.map(({ name, value }) => [name, value])), spell, 2);
}
