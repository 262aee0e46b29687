import { html } from "../dom.js";
import type { LoadOptions } from "../sandbox/api.js";
import type { AddedFile } from "./added-file.js";
import { ColumnPicker } from "./column-picker.js";
import { fieldsFor, selectField, type Field } from "./option-fields.js";
import type { ColumnChoice } from "./read-preview.js";

/** The options that decide what the columns are called, so that a choice of columns may not outlast them. */
const namingOptions: readonly Field["option"][] = ["delimiter", "header", "skip", "comment"];

/** The controls that change how a file is read. */
export class OptionsForm {
  readonly element: HTMLElement;
  readonly #added: AddedFile;
  readonly #onChange: () => void;
  readonly #fields: Field[];
  readonly #grid: HTMLElement;
  readonly #details: HTMLDetailsElement | undefined;
  readonly #picker = new ColumnPicker((selection) => {
    this.#change(selection);
  });

  constructor(added: AddedFile, onChange: () => void) {
    this.#added = added;
    this.#onChange = onChange;
    this.#fields = fieldsFor(added.kind);
    this.#grid = html("div", { className: "fields" }, ...this.#fields.map((field) => this.#labelled(field)));
    // Text has a dozen options, which most files do not need.
    if (added.kind === "text") this.#details = html("details", {}, html("summary", {}, "Reading options"), this.#grid);
    this.element = html("div", { className: "options" }, this.#picker.element, this.#details ?? this.#grid);
  }

  /** Shows the file's present options, but leaves alone what is being typed. */
  update(): void {
    for (const field of this.#fields) {
      if (field.control !== document.activeElement) field.set(this.#added.options[field.option]);
    }
  }

  expand(): void {
    if (this.#details) this.#details.open = true;
  }

  setColumns(columns: ColumnChoice[]): void {
    this.#picker.set(columns);
  }

  setMembers(members: string[]): void {
    if (members.length < 2 || this.#fields.some(({ option }) => option === "member")) return;
    const field = selectField("member", `Array, of ${members.length}`, members.map((name) => [name, name]));
    this.#fields.push(field);
    this.#grid.prepend(this.#labelled(field));
  }

  #labelled(field: Field): HTMLElement {
    field.control.onchange = () => {
      const renames = namingOptions.includes(field.option);
      if (renames) this.#picker.set([]);
      // What was typed is left for the visitor to mend. What was ticked would have no box to untick.
      const ticked = (["columns", "oneHot"] as const).filter((option) => renames && Array.isArray(this.#added.options[option]));
      this.#change({ ...Object.fromEntries(ticked.map((option) => [option, undefined])), [field.option]: field.get() });
    };
    field.control.ariaLabel = field.label;
    return html("label", {}, html("span", {}, field.label), field.control);
  }

  #change(changes: LoadOptions): void {
    this.#added.options = { ...this.#added.options, ...changes };
    this.#onChange();
  }
}
