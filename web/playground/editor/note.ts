// A short message beside the cursor, which stays until the cursor moves.
import { StateEffect, StateField } from "@codemirror/state";
import { showTooltip, type EditorView, type Tooltip } from "@codemirror/view";
import { html } from "../dom.js";

const setNote = StateEffect.define<Tooltip | null>();

export const note = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, docChanged, selection }) {
    for (const effect of effects) if (effect.is(setNote)) return effect.value;
    return docChanged || selection ? null : shown;
  },
  provide: (field) => showTooltip.from(field),
});

/** Shows a message, or takes it away if `text` is empty. */
export function showNote(view: EditorView, text: string): void {
  const dom = html("div", { className: "api-doc", role: "status" }, html("p", {}, text));
  view.dispatch({ effects: setNote.of(text ? { pos: view.state.selection.main.head, create: () => ({ dom }) } : null) });
}
