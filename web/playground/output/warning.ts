import { html, say } from "../dom.js";
import type { View } from "./view.js";

/** Shows what a solver said of its answer, above that answer. */
export class WarningView implements View<string | undefined> {
  readonly element = html("p", { className: "notice warning", role: "status", hidden: true });

  update(warning: string | undefined): void {
    const text = warning ? `Warning: ${warning}` : "";
    // Writing the same text again would have a screen reader repeat it.
    if (text !== this.element.textContent) say(this.element, text);
  }
}
