import { button, byId, html } from "./dom.js";
import { prepareFileWorkerWhenIdle } from "./files/worker-client.js";
import { formatBytes } from "./output/format.js";

/** The files that the visitor dropped or picked. They stay in this page's memory. */
export class FileShelf {
  /** The latest last. */
  files: File[] = [];
  readonly #list = byId("files", HTMLUListElement);
  readonly #preview: (code: string) => void;
  readonly #insert: (code: string) => void;

  /** `preview` gets a program that shows files, and `insert` a line that loads one. */
  constructor(preview: (code: string) => void, insert: (code: string) => void) {
    this.#preview = preview;
    this.#insert = insert;
    const picker = byId("picker", HTMLInputElement);
    byId("add-file", HTMLButtonElement).onclick = () => {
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

  readonly #onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") this.#add([...event.dataTransfer.files]);
  };

  #add(added: File[]): void {
    if (added.length === 0) return;
    this.#set([...this.files.filter((old) => !added.some(({ name }) => name === old.name)), ...added]);
    this.#preview(added.map(previewOf).join("\n"));
  }

  #set(files: File[]): void {
    this.files = files;
    this.#list.replaceChildren(...files.map((file) => this.#item(file)));
  }

  #item(file: File): HTMLElement {
    const { name, size } = file;
    const preview = () => {
      this.#preview(previewOf(file));
    };
    const insert = () => {
      this.#insert(`const ${variableFor(name)} = await load(${JSON.stringify(name)});\n`);
    };
    const remove = () => {
      this.#set(this.files.filter((other) => other !== file));
    };
    return html(
      "li",
      {},
      button(name, preview, { className: "name", title: `Show ${name} (${formatBytes(size)})` }),
      button("Use", insert, { ariaLabel: `Use ${name} in the code` }),
      button("×", remove, { ariaLabel: `Remove ${name}` }),
    );
  }
}

/** Returns a name that is no keyword, and that another file is unlikely to share. */
function variableFor(fileName: string): string {
  const stem = /[a-z]\w*/i.exec(fileName.replace(/\.\w+$/, ""))?.[0] ?? "file";
  return `${stem}Data`;
}

function previewOf({ name, type }: File): string {
  // As JSON, a name is a string whatever it holds.
  const options = { title: name, as: type.startsWith("image/") ? "image" : "table" };
  return `show(await load(${JSON.stringify(name)}), ${JSON.stringify(options)});`;
}
