// Chooses the region of a picture that is in view, by mouse, touch, keyboard and buttons.
import { button, html, svg } from "../dom.js";
import type { Region } from "./blocks.js";
import type { Place } from "./readout.js";

/** The closest view has so many elements along its longer side. */
const fewestElements = 6;
/** So many pixels of the wheel double the magnification. */
const wheelPixels = 100;

/** A point of the surface, from 0 to 1 along each side. */
type Fractions = readonly [down: number, across: number];

export class Zoom {
  readonly #in = button("+", this.#zoomOnFocus.bind(this, 2), { ariaLabel: "Zoom in", title: "Zoom in: +, double-click, Ctrl and the wheel, or pinch" });
  readonly #out = button("−", this.#zoomOnFocus.bind(this, 1 / 2), { ariaLabel: "Zoom out", title: "Zoom out: −" });
  readonly #all = button("", this.#zoomOnFocus.bind(this, 0), { ariaLabel: "Show all", title: "Show all: 0" });
  readonly element = html("div", { className: "zoom" }, this.#in, this.#out, this.#all);
  readonly #surface: HTMLElement;
  readonly #focus: () => Place | undefined;
  readonly #onChange: () => void;
  /** The pointers that are down, each with its latest event. */
  readonly #pointers = new Map<number, PointerEvent>();
  #rows = 1;
  #cols = 1;
  #aspect = 1;
  #magnification = 1;
  /** The corner of the view, in elements. It keeps its fractions, so that slow drags add up. */
  #top = 0;
  #left = 0;

  /** `focus` gives the element, if any, that keys and buttons should zoom in on. */
  constructor(surface: HTMLElement, focus: () => Place | undefined, onChange: () => void) {
    this.#surface = surface;
    this.#focus = focus;
    this.#onChange = onChange;
    // Many fonts have no glyph for the corners of a frame.
    this.#all.append(svg("svg", { viewBox: "0 0 12 12", "aria-hidden": "true" }, svg("path", { d: "M1 4V1h3M8 1h3v3M11 8v3H8M4 11H1V8" })));
    surface.addEventListener("keydown", (event) => {
      const factor = { "+": 2, "=": 2, "-": 1 / 2, "0": 0 }[event.key];
      if (factor !== undefined && !event.ctrlKey && !event.metaKey) this.#zoomOnFocus(factor);
    });
    surface.addEventListener("dblclick", (event) => {
      this.#zoom(event.shiftKey ? 1 / 2 : 2, this.fractionsAt(event));
    });
    const onWheel = (event: WheelEvent) => {
      // The wheel alone scrolls the page. A pinch on a touchpad comes with Ctrl.
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoom(2 ** (-event.deltaY / wheelPixels), this.fractionsAt(event));
    };
    surface.addEventListener("wheel", onWheel, { passive: false });
    surface.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    });
    surface.addEventListener("pointermove", (event) => {
      this.#drag(event);
    });
    for (const type of ["pointerup", "pointercancel"] as const) surface.addEventListener(type, ({ pointerId }) => this.#pointers.delete(pointerId));
  }

  /** Says how large the matrix is, and how much wider than high the surface. The view stays as far as it can. */
  fit(rows: number, cols: number, aspect: number): void {
    [this.#rows, this.#cols, this.#aspect] = [rows, cols, aspect];
    this.#magnification = Math.min(this.#magnification, this.#maxMagnification);
    this.element.hidden = this.#maxMagnification === 1;
    this.#moveTo(this.#top, this.#left);
  }

  get region(): Region {
    const [rows, cols] = [Math.max(Math.round(this.#span[0]), 1), Math.max(Math.round(this.#span[1]), 1)];
    return { top: Math.min(Math.round(this.#top), this.#rows - rows), left: Math.min(Math.round(this.#left), this.#cols - cols), rows, cols };
  }

  get zoomed(): boolean {
    return this.#magnification > 1;
  }

  /** Moves the view just far enough to hold an element. */
  include([i, j]: Place): void {
    const { top, left, rows, cols } = this.region;
    this.#moveTo(Math.min(Math.max(top, i - rows + 1), i), Math.min(Math.max(left, j - cols + 1), j));
    this.#onChange();
  }

  fractionsAt({ clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">): Fractions {
    const { top, left, width, height } = this.#surface.getBoundingClientRect();
    return [(clientY - top) / height, (clientX - left) / width];
  }

  /** The rows that the surface would hold with the whole matrix in square cells. */
  get #fullHeight(): number {
    return Math.max(this.#rows, this.#cols / this.#aspect);
  }

  get #maxMagnification(): number {
    return Math.max((this.#fullHeight * Math.max(this.#aspect, 1)) / fewestElements, 1);
  }

  /** The rows and columns in view. A side that is squeezed to fit is magnified alone, until the cells are square. */
  get #span(): Place {
    const height = this.#fullHeight / this.#magnification;
    return [Math.min(height, this.#rows), Math.min(height * this.#aspect, this.#cols)];
  }

  #moveTo(top: number, left: number): void {
    this.#top = Math.max(Math.min(top, this.#rows - this.#span[0]), 0);
    this.#left = Math.max(Math.min(left, this.#cols - this.#span[1]), 0);
    // A button that is really disabled would drop the keyboard's focus.
    this.#in.ariaDisabled = String(this.#magnification >= this.#maxMagnification);
    this.#out.ariaDisabled = this.#all.ariaDisabled = String(!this.zoomed);
    this.#surface.classList.toggle("zoomed", this.zoomed);
  }

  /** Magnifies the view, so that what was at one point of the surface comes to lie at another. */
  #zoom(factor: number, from: Fractions, to = from): void {
    const [row, col] = [this.#top + from[0] * this.#span[0], this.#left + from[1] * this.#span[1]];
    this.#magnification = Math.min(Math.max(this.#magnification * factor, 1), this.#maxMagnification);
    this.#moveTo(row - to[0] * this.#span[0], col - to[1] * this.#span[1]);
    this.#onChange();
  }

  #zoomOnFocus(factor: number): void {
    const [i = NaN, j = NaN] = this.#focus() ?? [];
    const focus: Fractions = [(i + 0.5 - this.#top) / this.#span[0], (j + 0.5 - this.#left) / this.#span[1]];
    const middle: Fractions = [0.5, 0.5];
    this.#zoom(factor, focus.every((fraction) => fraction >= 0 && fraction <= 1) ? focus : middle, middle);
  }

  /** One pointer moves the view, and two also magnify it. */
  #drag(event: PointerEvent): void {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const distance = ({ x, y }: PointerEvent) => Math.max(Math.hypot(x - other.x, y - other.y), 1);
      const middle = ({ x, y }: PointerEvent) => this.fractionsAt({ clientX: (x + other.x) / 2, clientY: (y + other.y) / 2 });
      this.#zoom(distance(event) / distance(last), middle(last), middle(event));
    } else if (this.zoomed) {
      this.#zoom(1, this.fractionsAt(last), this.fractionsAt(event));
    }
  }
}
