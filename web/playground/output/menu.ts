import { button, html } from "../dom.js";

/** A button that opens a list of actions. Moving through the list does nothing: only a click, Enter or Space acts. */
export class Menu {
  readonly element: HTMLElement;
  readonly #button: HTMLButtonElement;
  readonly #list: HTMLElement;
  #items: HTMLButtonElement[] = [];

  /** `name` says to a screen reader what `label` leaves to the surroundings. */
  constructor(label: string, name: string) {
    const toggle = () => {
      if (this.#list.hidden) this.#openAt(0);
      else this.#close();
    };
    this.#button = button(label, toggle, { ariaLabel: name, ariaHasPopup: "menu", ariaExpanded: "false" });
    this.#list = html("div", { role: "menu", ariaLabel: name, hidden: true });
    this.element = html("div", { className: "menu", onkeydown: this.#onKey }, this.#button, this.#list);
    this.element.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget) this.#closeIfOutside(relatedTarget);
    });
  }

  setItems(items: { content: (Node | string)[]; act: () => void }[]): void {
    this.#close();
    this.#items = items.map(({ content, act }) => {
      const onclick = () => {
        this.#close();
        this.#button.focus();
        act();
      };
      return html("button", { type: "button", role: "menuitem", tabIndex: -1, onclick }, ...content);
    });
    this.#list.replaceChildren(...this.#items);
  }

  /** Opens the list with the focus on an item. The index wraps around at both ends. */
  #openAt(index: number): void {
    this.#list.hidden = false;
    this.#button.ariaExpanded = "true";
    addEventListener("pointerdown", this.#onPointerDown);
    this.#list.scrollIntoView({ block: "nearest" });
    this.#items.at(index % this.#items.length)?.focus();
  }

  #close(): void {
    this.#list.hidden = true;
    this.#button.ariaExpanded = "false";
    removeEventListener("pointerdown", this.#onPointerDown);
  }

  #closeIfOutside(target: EventTarget | null): void {
    if (!(target instanceof Node && this.element.contains(target))) this.#close();
  }

  readonly #onPointerDown = ({ target }: PointerEvent): void => {
    this.#closeIfOutside(target);
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const isOpen = !this.#list.hidden;
    const at = this.#items.findIndex((item) => item === event.target);
    const next = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1, ...(isOpen && { Home: 0, End: -1 }) }[event.key];
    if (next !== undefined) {
      event.preventDefault();
      this.#openAt(next);
    } else if (isOpen && ["Escape", "Tab"].includes(event.key)) {
      // Tab then moves on from the button.
      this.#button.focus();
      this.#close();
    }
  };
}
