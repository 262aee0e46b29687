// Shows the parameters of a call while its arguments are typed.
import { syntaxTree, syntaxTreeAvailable } from "@codemirror/language";
import { StateEffect, StateField, type EditorState } from "@codemirror/state";
import { keymap, showTooltip, ViewPlugin, type EditorView, type Tooltip, type ViewUpdate } from "@codemirror/view";
import { html } from "../dom.js";
import { ask } from "./language/client.js";
import type { Signature } from "./language/protocol.js";

const setTooltip = StateEffect.define<Tooltip | null>();

const tooltip = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, changes, docChanged }) {
    for (const effect of effects) if (effect.is(setTooltip)) return effect.value;
    return shown && docChanged ? { ...shown, pos: changes.mapPos(shown.pos) } : shown;
  },
  provide: (field) => showTooltip.from(field),
});

function tooltipFor({ parts: [before, parameter, after], choices, from }: Signature, state: EditorState): Tooltip {
  const dom = html("div", { className: "api-doc signature" }, html("code", {}, before, html("strong", {}, parameter), after));
  if (choices.length > 0) dom.append(html("p", {}, html("code", {}, choices.join(", "))));
  // Above the cursor's line, it covers neither that line nor the list of completions.
  const line = state.doc.lineAt(state.selection.main.head);
  return { pos: Math.max(from, line.from), above: true, create: () => ({ dom }) };
}

/** Reports whether the cursor may be among the arguments of a call, and not in the body of a function there. */
function amongArguments(state: EditorState): boolean {
  const { head } = state.selection.main;
  // On a busy machine, the parser can run out of time before it reaches the cursor.
  if (!syntaxTreeAvailable(state, head)) return true;
  // The parser ends an unclosed call at its last token.
  const blanks = /\s*$/.exec(state.sliceDoc(Math.max(0, head - 200), head))?.[0].length ?? 0;
  const cursor = syntaxTree(state).cursorAt(head - blanks, -1);
  while (cursor.name !== "Block") {
    if (cursor.name === "ArgList") return true;
    if (!cursor.parent()) break;
  }
  return false;
}

/** Typing opens the tooltip, which then follows the cursor until it leaves the call. */
class Follower {
  readonly #view: EditorView;
  #active = false;
  #asking = false;

  constructor(view: EditorView) {
    this.#view = view;
  }

  update({ transactions, docChanged, selectionSet }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.isUserEvent("input.type"))) this.#active = true;
    if (this.#active && (docChanged || selectionSet)) void this.#refresh();
  }

  destroy(): void {
    this.#active = false;
  }

  /** Closes the tooltip, and reports whether it was open. */
  close(): boolean {
    this.#active = false;
    if (!this.#view.state.field(tooltip)) return false;
    this.#view.dispatch({ effects: setTooltip.of(null) });
    return true;
  }

  /** Asks one question at a time, so that fast typing builds up no queue. */
  async #refresh(): Promise<void> {
    if (this.#asking) return;
    this.#asking = true;
    const { state } = this.#view;
    const place = { code: state.doc.toString(), position: state.selection.main.head };
    const signature = await (amongArguments(state) ? ask("signature", place) : undefined);
    this.#asking = false;
    if (!this.#active) return;
    const now = this.#view.state;
    if (now.doc !== state.doc || now.selection.main.head !== place.position) await this.#refresh();
    else if (signature) this.#view.dispatch({ effects: setTooltip.of(tooltipFor(signature, now)) });
    else this.close();
  }
}

const follower = ViewPlugin.fromClass(Follower, {
  eventObservers: {
    blur() {
      // The focus can go in the middle of an update, when no other may start.
      queueMicrotask(() => this.close());
    },
  },
});

export const signatureHelp = [tooltip, follower, keymap.of([{ key: "Escape", run: (view) => view.plugin(follower)?.close() ?? false }])];
