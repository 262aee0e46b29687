import { button, html, say } from "../dom.js";
import { MatrixCard } from "../output/matrix.js";
import type { AddedFile } from "./added-file.js";
import { loadCall } from "./load-line.js";
import { OptionsForm } from "./options-form.js";
import { ask } from "./worker-client.js";

/** Shows what load makes of a file, and reads it again whenever the visitor changes an option. */
export class FilePreview {
  readonly element: HTMLElement;
  readonly #added: AddedFile;
  readonly #form: OptionsForm;
  readonly #call = html("code");
  readonly #error = html("p", { className: "problem", role: "alert", hidden: true });
  readonly #result = html("div", { className: "result" }, html("p", { className: "caption" }, "Reading…"));
  #reading: AbortController | undefined;

  constructor(added: AddedFile, actions: { use: () => void; close: () => void }) {
    const { name, version } = added;
    this.#added = added;
    this.#form = new OptionsForm(added, () => void this.#refresh());
    this.element = html(
      "div",
      { className: "preview", role: "group", ariaLabel: `Preview of ${name}`, tabIndex: -1 },
      html("header", {}, html("h3", {}, name), button("×", actions.close, { ariaLabel: `Close the preview of ${name}` })),
      html("p", { className: "detail" }, `${version}. To update this copy, add it again.`),
      this.#error,
      this.#form.element,
      html("div", { className: "call" }, this.#call, button("Use", actions.use, { ariaLabel: `Use the line that loads ${name}` })),
      this.#result,
    );
    void this.#refresh();
  }

  /** Takes the preview off the page, and stops reading its file. */
  remove(): void {
    this.#reading?.abort();
    this.element.remove();
  }

  /** Reads the file with its present options, in place of any reading that is under way. */
  async #refresh(): Promise<void> {
    this.#reading?.abort();
    const { signal } = (this.#reading = new AbortController());
    this.#showOptions();
    this.element.ariaBusy = "true";
    try {
      this.#form.setMembers(await this.#added.members());
      this.#showOptions();
      await this.#read(signal);
    } catch (error) {
      if (!signal.aborted) this.#showError((error as Error).message);
    }
    if (!signal.aborted) this.element.ariaBusy = null;
  }

  async #read(signal: AbortSignal): Promise<void> {
    const { name, file, options } = this.#added;
    if (options.columns?.length === 0) {
      this.#result.replaceChildren(html("p", { className: "caption" }, "Tick the columns to read."));
      say(this.#error, "");
      return;
    }
    const { output, notes, columns } = await ask("preview", { file, options }, signal);
    if (signal.aborted) return;
    const card = new MatrixCard(name);
    this.#result.replaceChildren(card.element, ...notes.map((note) => html("p", { className: "caption" }, note)));
    card.update(output);
    this.#form.setColumns(columns);
    say(this.#error, "");
  }

  #showOptions(): void {
    this.#call.textContent = loadCall(this.#added.name, this.#added.options);
    this.#form.update();
  }

  #showError(message: string): void {
    const { name } = this.#added;
    const reason = message.replace(`load: ${name}: `, "").replace(/^io\.\w+: /, "");
    say(this.#error, `${name} cannot be read: ${reason}`);
    this.#result.replaceChildren();
    this.#form.expand();
  }
}
