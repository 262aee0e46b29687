import { html, say } from "../dom.js";
import { save, type Formats } from "./download.js";

/** The frame of one output: its title, and the menu that downloads it. */
export class Card {
  readonly detail = html("span", { className: "detail" });
  readonly tools = html("div", { className: "tools" });
  readonly body = html("div", { className: "body" });
  readonly element: HTMLElement;
  readonly #title: string;
  readonly #menu = html("select", { className: "download" });
  readonly #problem = html("p", { className: "notice", role: "alert", hidden: true });
  #formats: Formats = {};

  constructor(title: string, className: string) {
    this.#title = title;
    this.#menu.ariaLabel = `Download ${title}`.trim();
    this.#menu.onchange = () => void this.#download();
    this.tools.append(this.#menu);
    const header = html("header", {}, html("h3", {}, title), this.detail, this.tools);
    this.element = html("section", { className: `card ${className}`, ariaLabel: title || "Output" }, header, this.#problem, this.body);
  }

  /** Says what the menu saves from now on. */
  offer(formats: Formats): void {
    const extensions = Object.keys(formats);
    // Leaving the options alone keeps the menu open during an animation.
    if (extensions.join() !== Object.keys(this.#formats).join()) {
      const options = extensions.map((value) => html("option", { value }, `.${value}`));
      this.#menu.replaceChildren(html("option", { value: "" }, "Download"), ...options);
    }
    this.#formats = formats;
  }

  async #download(): Promise<void> {
    const extension = this.#menu.value;
    const make = this.#formats[extension];
    say(this.#problem, "");
    try {
      if (make) save(await make(), this.#title, extension);
    } catch (error) {
      say(this.#problem, `This cannot be saved as .${extension}: ${(error as Error).message}`);
    }
    this.#menu.value = "";
  }
}
