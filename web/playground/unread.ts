import { byId, html } from "./dom.js";
import { limits } from "./output/protocol.js";

/**
 * Keeps the places of outputs whose values are on their way from the GPU, so that what is
 * printed after them need not wait. Values only arrive while the program awaits something.
 */
export class UnreadOutputs {
  readonly #output = byId("output", HTMLElement);
  /** In the order of their arrival. An output that replaces another needs no place. */
  #places: (HTMLElement | undefined)[] = [];
  readonly #titles = new Set<string>();

  reserve(title: string): void {
    const needsPlace = !this.#titles.has(title) && this.#output.childElementCount < limits.outputs;
    if (title) this.#titles.add(title);
    const what = title ? `“${title}”` : "This output";
    const text = `${what} is still on the GPU, which hands over values only while the program awaits. Write await before show or plot to see it at once.`;
    this.#places.push(needsPlace ? this.#output.appendChild(html("p", { className: "notice unread waiting" }, text)) : undefined);
  }

  /** Returns the place of the output that has just arrived. */
  take(): HTMLElement | undefined {
    return this.#places.shift();
  }

  /** Leaves the places of a run that has ended, to say what is missing and why. */
  abandon(): void {
    for (const place of this.#places) place?.classList.remove("waiting");
    this.#places = [];
    this.#titles.clear();
  }
}
