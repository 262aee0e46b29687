import { html } from "../dom.js";

/** A field that chooses which rows or columns to show, where there are too many for all. */
export class Pager {
  readonly #field = html("input", { type: "number", min: "0", value: "0" });
  readonly #total = html("span");
  readonly element: HTMLElement;
  readonly #pageSize: number;
  #size = 0;

  constructor(noun: string, pageSize: number, onChange: () => void) {
    this.#pageSize = pageSize;
    this.#field.oninput = onChange;
    this.#field.onchange = () => {
      this.#field.valueAsNumber = this.first;
    };
    this.element = html("label", { hidden: true }, `Up to ${pageSize} of `, this.#total, ` ${noun}, from `, this.#field);
  }

  get first(): number {
    return Math.max(0, Math.min(Math.floor(this.#field.valueAsNumber) || 0, this.#size - 1));
  }

  get indices(): number[] {
    const { first } = this;
    return Array.from({ length: Math.min(this.#pageSize, this.#size - first) }, (_, k) => first + k);
  }

  /** Says how many there are. If that has changed, the page moves back as far as it takes to be full. */
  resize(size: number): void {
    if (size === this.#size) return;
    this.#field.valueAsNumber = Math.max(0, Math.min(this.first, size - this.#pageSize));
    this.#size = size;
    this.#field.max = String(size - 1);
    this.#total.textContent = String(size);
    this.element.hidden = size <= this.#pageSize;
  }

  /** Moves the page just far enough to hold an index, and reports whether it had to. */
  include(index: number): boolean {
    const first = Math.min(Math.max(this.first, index - this.#pageSize + 1), index);
    if (first === this.first) return false;
    this.#field.valueAsNumber = first;
    return true;
  }
}
