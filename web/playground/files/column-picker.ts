import { button, html } from "../dom.js";
import type { LoadOptions } from "../sandbox/api.js";
import type { ColumnChoice } from "./read-preview.js";

type Selection = Pick<LoadOptions, "columns" | "oneHot">;

const tags = { numbers: "", text: "one-hot", rowNames: "row names" };

/** A checkbox for each column of a table. A column of text is either left out or one-hot encoded. */
export class ColumnPicker {
  readonly element: HTMLElement;
  readonly #list = html("div", { className: "choices" });
  readonly #onChange: (selection: Selection) => void;
  #boxes: { column: ColumnChoice; box: HTMLInputElement }[] = [];

  constructor(onChange: (selection: Selection) => void) {
    this.#onChange = onChange;
    const tickNumbers = (label: string, checked: boolean) =>
      button(label, () => {
        for (const { column, box } of this.#boxes) if (!box.disabled) box.checked = checked && column.holds === "numbers";
        this.#report();
      });
    const heading = html("div", { className: "heading" }, html("span", {}, "Columns"), tickNumbers("All numbers", true), tickNumbers("None", false));
    this.element = html("div", { className: "columns", role: "group", ariaLabel: "Columns", hidden: true }, heading, this.#list);
    this.#list.onchange = () => {
      this.#report();
    };
  }

  set(columns: ColumnChoice[]): void {
    this.element.hidden = columns.length < 2;
    // Leaving the boxes in place keeps the focus on the one that was just ticked.
    const describe = (list: ColumnChoice[]) => JSON.stringify(list.map(({ label, holds }) => [label, holds]));
    if (describe(columns) !== describe(this.#boxes.map(({ column }) => column))) {
      this.#boxes = columns.map((column) => ({ column, box: html("input", { type: "checkbox", disabled: column.holds === "rowNames" }) }));
      const chips = this.#boxes.map(({ column: { label, holds }, box }) =>
        html("label", { title: label }, box, html("span", {}, label), ...(tags[holds] ? [" ", html("small", {}, tags[holds])] : [])),
      );
      this.#list.replaceChildren(...chips);
    }
    for (const [j, { box }] of this.#boxes.entries()) box.checked = columns[j]?.chosen ?? false;
  }

  #report(): void {
    const chosen = this.#boxes.filter(({ box }) => box.checked && !box.disabled).map(({ column }) => column);
    const encoded = chosen.filter(({ holds }) => holds === "text");
    const hasAllNumbers = this.#boxes.every(({ column, box }) => box.checked || column.holds !== "numbers");
    this.#onChange({
      columns: hasAllNumbers ? undefined : chosen.map(({ key }) => key),
      oneHot: encoded.length > 0 ? encoded.map(({ key }) => key) : undefined,
    });
  }
}
