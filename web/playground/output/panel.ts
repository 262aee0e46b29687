import { button, byId, html } from "../dom.js";
import { limits, type Output, type PlotOutput, type SliderOutput } from "./protocol.js";
import { Card } from "./card.js";
import { plotFormats } from "./download.js";
import { FactsCard } from "./facts.js";
import { MatrixCard } from "./matrix.js";
import { PlotView } from "./plot.js";
import type { View } from "./view.js";
import { WarningView } from "./warning.js";

type Titled = Exclude<Output, { kind: "line" }>;
type Line = Extract<Output, { kind: "line" }>;
type OnSlide = (title: string, value: number) => void;

/** Holds the outputs of a run, in the order that they first came. */
export class OutputPanel {
  readonly #element = byId("output", HTMLElement);
  /** By kind and title. */
  readonly #views = new Map<string, View<Titled>>();
  readonly #onSlide: OnSlide;
  readonly #onFull: (reason: string) => void;
  #lines = 0;

  constructor(onSlide: OnSlide, onFull: (reason: string) => void) {
    this.#onSlide = onSlide;
    this.#onFull = onFull;
  }

  clear(): void {
    this.#element.replaceChildren();
    this.#views.clear();
    this.#lines = 0;
  }

  /** Shows an output at the end, or instead of the element that has kept its place. */
  show(output: Output, place?: Element): void {
    const next = place?.nextElementSibling ?? null;
    place?.remove();
    if (output.kind === "line") {
      this.#print(output);
      return;
    }
    const key = `${output.kind} ${output.title}`;
    let view = this.#views.get(key);
    if (!view) {
      if (this.#element.childElementCount >= limits.outputs) {
        this.#onFull(`A run shows at most ${limits.outputs} outputs. Those with the same title replace one another.`);
        return;
      }
      view = this.#create(output);
      if (output.title) this.#views.set(key, view);
      this.#element.insertBefore(view.element, next);
    }
    view.update(output);
  }

  showError(message: string, place?: { line: number; go: () => void }): void {
    const link = place ? [button(`Line ${place.line}`, place.go)] : [];
    const element = html("div", { className: "error", role: "alert" }, ...link, html("p", {}, message));
    this.#element.append(element);
    element.scrollIntoView({ block: "nearest" });
  }

  disableSliders(): void {
    for (const input of this.#element.querySelectorAll<HTMLInputElement>(".slider input")) input.disabled = true;
  }

  #create({ kind, title }: Titled): View<Titled> {
    if (kind === "matrix") return new MatrixCard(title);
    if (kind === "plot") return plotCard(title);
    return kind === "facts" ? new FactsCard(title) : slider(title, this.#onSlide);
  }

  #print({ text, style }: Line): void {
    let log = this.#element.lastElementChild;
    if (!(log instanceof HTMLPreElement)) log = this.#element.appendChild(html("pre", { className: "log", tabIndex: 0 }));
    log.append(html("span", { className: style ? `log-${style}` : "" }, `${text}\n`));
    if (++this.#lines > limits.lines) log.firstChild?.remove();
  }
}

function plotCard(title: string): View<PlotOutput> {
  const [card, warning, view] = [new Card(title, "chart"), new WarningView(), new PlotView()];
  card.body.append(warning.element, view.element);
  return {
    element: card.element,
    update(plot) {
      warning.update(plot.warning);
      view.update(plot);
      card.offer(plotFormats(plot));
    },
  };
}

function slider(title: string, onSlide: OnSlide): View<SliderOutput> {
  const [input, readout] = [html("input", { type: "range", ariaLabel: title }), html("span")];
  input.oninput = () => {
    readout.textContent = input.value;
    onSlide(title, input.valueAsNumber);
  };
  return {
    element: html("div", { className: "card slider" }, html("h3", {}, title), html("div", {}, input, readout)),
    update({ min, max, step, value }) {
      Object.assign(input, { min, max, step, value });
      readout.textContent = input.value;
    },
  };
}
