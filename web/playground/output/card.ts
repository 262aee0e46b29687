import { html, say } from "../dom.js";
import { prepareFileWorker } from "../files/worker-client.js";
import { save, type Formats } from "./download.js";
import { Menu } from "./menu.js";

const formatNames: Record<string, string> = { csv: "Spreadsheet", npy: "NumPy", mtx: "Matrix Market", png: "Picture", json: "JSON" };

/** The frame of one output: its title, and the menu that downloads it. */
export class Card {
  readonly detail = html("span", { className: "detail" });
  readonly tools = html("div", { className: "tools" });
  readonly body = html("div", { className: "body" });
  readonly element: HTMLElement;
  readonly #title: string;
  readonly #menu: Menu;
  readonly #problem = html("p", { className: "notice", role: "alert", hidden: true });
  #formats: Formats = {};

  constructor(title: string, className: string) {
    this.#title = title;
    this.#menu = new Menu("Download", `Download ${title}`.trim());
    this.tools.append(this.#menu.element);
    const header = html("header", {}, html("h3", {}, title), this.detail, this.tools);
    this.element = html("section", { className: `card ${className}`, ariaLabel: title || "Output" }, header, this.#problem, this.body);
  }

  /** Says what the menu saves from now on. */
  offer(formats: Formats): void {
    const extensions = Object.keys(formats);
    // Leaving the items alone keeps the menu open during an animation.
    if (extensions.join() !== Object.keys(this.#formats).join()) {
      const itemFor = (extension: string) => ({
        content: [`${formatNames[extension] ?? ""} `, html("span", {}, `.${extension}`)],
        act: () => void this.#download(extension),
      });
      this.#menu.setItems(extensions.map(itemFor));
      // A program that runs for long is not waited for. The timer lets its output be drawn first.
      setTimeout(prepareFileWorker);
    }
    this.#formats = formats;
  }

  async #download(extension: string): Promise<void> {
    const make = this.#formats[extension];
    say(this.#problem, "");
    this.#menu.element.ariaBusy = "true";
    try {
      if (make) save(await make(), this.#title, extension);
    } catch (error) {
      say(this.#problem, `This cannot be saved as .${extension}: ${(error as Error).message}`);
    }
    this.#menu.element.ariaBusy = null;
  }
}
