// Gives the exact value under the pointer, a tap or the arrow keys, and copies it.
import { button, html } from "../dom.js";

/** A row and a column. In a plot they are a series and a point. */
export type Place = readonly [row: number, col: number];

export interface Reading {
  label: string;
  value: string;
}

/** What a view tells its readout. */
export interface Readable {
  /** Returns the count of rows, and of columns in a row. */
  size(row: number): Place;
  placeAt(event: PointerEvent): Place | undefined;
  read(place: Place): Reading;
  /** Highlights a place, or none. */
  mark(place: Place | undefined): void;
  /** Brings a place that the keys have reached into view. */
  reveal?(place: Place): void;
  /** Where the keys start, if not in the first row and column. */
  start?(): Place;
}

const moves: Record<string, Place | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** With Shift, an arrow key crosses the whole in so many steps. */
const longSteps = 20;
/** A pointer that moves further than this many pixels while it is down drags, and selects nothing. */
const tapPixels = 8;

function clamp(index: number, size: number): number {
  return Math.max(Math.min(index, size - 1), 0);
}

/** The line below a view. Hovering reads a value; a click, a tap or a key also selects it, so that it stays to be copied. */
export class Readout {
  readonly #label = html("span", { className: "label" });
  readonly #value = html("span", { className: "value" });
  readonly #text = html("span", { className: "readout", ariaAtomic: "true" }, this.#label, this.#value);
  readonly #copy = button("Copy", () => void this.#copyValue(), { hidden: true });
  readonly element = html("div", { className: "reading" }, this.#text, this.#copy);
  readonly #view: Readable;
  #hovered: Place | undefined;
  #selected: Place | undefined;

  /** `surface` is the element that takes the pointer and the focus. */
  constructor(surface: GlobalEventHandlers & HTMLOrSVGElement & Pick<Element, "matches">, view: Readable) {
    this.#view = view;
    surface.tabIndex = 0;
    let pressed: PointerEvent | undefined;
    surface.addEventListener("pointerdown", (event) => {
      pressed = event.isPrimary ? event : undefined;
    });
    surface.addEventListener("pointerup", (event) => {
      if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) <= tapPixels) this.#select(view.placeAt(event) ?? this.#selected);
    });
    surface.addEventListener("pointermove", (event) => {
      this.#hovered = event.buttons ? undefined : view.placeAt(event);
      this.refresh();
    });
    surface.addEventListener("pointerleave", () => {
      this.#hovered = undefined;
      this.refresh();
    });
    surface.addEventListener("focus", () => {
      if (surface.matches(":focus-visible")) this.#select(this.place ?? this.#start());
    });
    surface.addEventListener("keydown", (event) => {
      this.#onKey(event);
    });
  }

  /** The place that is being read. */
  get place(): Place | undefined {
    return this.#within(this.#hovered ?? this.#selected);
  }

  /** Reads the place again, after its value or its position has changed. */
  refresh(): void {
    // A screen reader would otherwise speak at each frame of an animation.
    this.#show("off");
  }

  #show(ariaLive: "off" | "polite"): void {
    const { place } = this;
    const { label = "", value = "" } = place ? this.#view.read(place) : {};
    this.#text.ariaLive = ariaLive;
    this.#label.textContent = label && `${label} = `;
    this.#copy.hidden = !place || !this.#selected;
    if (value !== this.#value.textContent) {
      this.#value.textContent = value;
      if (this.#copy.textContent !== "Copy") this.#copy.textContent = "Copy";
    }
    this.#view.mark(place);
  }

  #start(): Place {
    return this.#view.start?.() ?? [0, 0];
  }

  #within(place: Place | undefined): Place | undefined {
    if (!place) return undefined;
    const row = clamp(place[0], this.#view.size(0)[0]);
    const [rows, cols] = this.#view.size(row);
    return rows * cols > 0 ? [row, clamp(place[1], cols)] : undefined;
  }

  #select(place: Place | undefined): void {
    this.#hovered = undefined;
    this.#selected = place;
    this.#show("polite");
  }

  #onKey(event: KeyboardEvent): void {
    const move = moves[event.key];
    if (event.ctrlKey || event.metaKey) {
      if (event.key === "c" && this.place && !getSelection()?.toString()) void this.#copyValue();
    } else if (event.key === "Escape") {
      this.#select(undefined);
    } else if (move && !event.altKey) {
      event.preventDefault();
      this.#move(move, event.shiftKey);
    }
  }

  #move(move: Place, far: boolean): void {
    const from = this.place ?? this.#selected ?? this.#start();
    const size = this.#view.size(from[0]);
    const moved = (side: 0 | 1) => from[side] + move[side] * (far ? Math.ceil(size[side] / longSteps) || 1 : 1);
    const place = this.#within([moved(0), moved(1)]);
    if (place) this.#view.reveal?.(place);
    // An empty series has no place to read, and the keys must be able to pass it.
    this.#select(place ?? [clamp(moved(0), size[0]), 0]);
  }

  async #copyValue(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.#value.textContent);
      this.#copy.textContent = "Copied";
    } catch {
      // Without the clipboard, the browser's own Copy takes the selection.
      getSelection()?.selectAllChildren(this.#value);
      this.#copy.textContent = "Selected";
    }
  }
}
