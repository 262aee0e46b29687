import { button, byId, html } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import { AddedFile } from "./added-file.js";
import { loadLine } from "./load-line.js";
import { FilePreview } from "./preview.js";
import { prepareFileWorkerWhenIdle } from "./worker-client.js";

/** The files that the visitor dropped or picked, and their previews. */
export class FileShelf {
  /** The latest last. */
  #added: AddedFile[] = [];
  readonly #previews = new Map<AddedFile, FilePreview>();
  readonly #list = byId("files", HTMLUListElement);
  readonly #panel = byId("previews", HTMLElement);
  readonly #addButton = byId("add-file", HTMLButtonElement);
  readonly #editor: Pick<Editor, "code" | "insert">;

  constructor(editor: Pick<Editor, "code" | "insert">) {
    this.#editor = editor;
    const picker = byId("picker", HTMLInputElement);
    this.#addButton.onclick = () => {
      picker.click();
    };
    picker.onchange = () => {
      this.#add([...(picker.files ?? [])]);
      picker.value = "";
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      // Capturing keeps the editor from pasting a dropped file's text.
      addEventListener(type, this.#onDrag, { capture: true });
    }
    prepareFileWorkerWhenIdle();
  }

  /** What programs can load, the latest last. */
  get files(): File[] {
    return this.#added.map(({ file }) => file);
  }

  /** Makes room for a run's output. The options that were chosen stay with their files. */
  closePreviews(): void {
    for (const added of this.#previews.keys()) this.#closePreview(added);
  }

  readonly #onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") this.#add([...event.dataTransfer.files]);
  };

  #add(files: File[]): void {
    if (files.length === 0) return;
    const byName = new Map(this.#added.map((added) => [added.name, added]));
    const fresh = new Map(files.map((file) => [file.name, new AddedFile(file, byName.get(file.name)?.options)]));
    this.#setAdded([...this.#added.filter(({ name }) => !fresh.has(name)), ...fresh.values()]);
    this.#list.lastElementChild?.scrollIntoView({ block: "nearest" });
    this.#preview([...fresh.values()]);
  }

  #setAdded(added: AddedFile[]): void {
    this.#added = added;
    this.#list.replaceChildren(...added.map((one) => this.#item(one)));
  }

  #item(added: AddedFile): HTMLElement {
    const { name } = added;
    const preview = () => {
      this.#preview([added]);
      this.#previews.get(added)?.element.focus({ preventScroll: true });
    };
    const remove = () => {
      this.#closePreview(added);
      this.#setAdded(this.#added.filter((other) => other !== added));
      this.#addButton.focus();
    };
    return html(
      "li",
      {},
      button(name, preview, { className: "name", title: `Show ${name}` }),
      button("Use", () => void this.#use(added), { ariaLabel: `Use ${name} in the code` }),
      button("×", remove, { ariaLabel: `Remove ${name}` }),
      html("span", {}, added.version),
    );
  }

  #preview(files: AddedFile[]): void {
    this.closePreviews();
    for (const added of files) {
      const close = () => {
        this.#closePreview(added);
        this.#list.children[this.#added.indexOf(added)]?.querySelector("button")?.focus();
      };
      const preview = new FilePreview(added, { use: () => void this.#use(added), close });
      this.#previews.set(added, preview);
      this.#panel.append(preview.element);
    }
    // On a phone the previews lie below the editor.
    this.#panel.scrollIntoView({ block: "start" });
  }

  #closePreview(added: AddedFile): void {
    this.#previews.get(added)?.remove();
    this.#previews.delete(added);
  }

  async #use(added: AddedFile): Promise<void> {
    // The line of an archive needs the name of a member. If that cannot be read, the preview and load both say why.
    await added.members().catch(() => undefined);
    this.#editor.insert(loadLine(added.name, added.options, this.#editor.code()));
  }
}
