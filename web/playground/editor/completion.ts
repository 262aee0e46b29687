// Completes names, the keys of options and choices among strings, by their types.
import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { keymap, type Command } from "@codemirror/view";
import { renderExplanation } from "./explanation.js";
import { ask, hasFailed, retry } from "./language/client.js";
import { note, showNote } from "./note.js";

/** The end of a name, a dot, an opening quote, or the place of a key. */
const invitation = /(?:[\w$.]|(?:^|[\s(,:=[])["'`]|[{,] )$/;

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  if (context.explicit) retry();
  else if (!context.matchBefore(invitation)) return null;
  const place = { code: context.state.doc.toString(), position: context.pos };
  const found = await ask("completions", place, context.explicit);
  if (context.explicit && context.view) showNote(context.view, hasFailed() ? "Completion could not be loaded. Ctrl+Space tries again." : "");
  // After a null, CodeMirror would not ask again about what was typed while it waited.
  if (!found) return { from: context.pos, options: [] };
  const options = found.names.map(({ name, secondary }) => ({
    label: name,
    boost: secondary ? -1 : 0,
    async info() {
      const explanation = await ask("explainCompletion", place, name);
      return explanation ? renderExplanation(explanation) : null;
    },
  }));
  return { from: found.from, options, validFor: /^[\w$]*$/ };
}

/** Takes the selected completion, or else the first. Without a list, it leaves the key to the browser. */
const acceptBest: Command = (view) => {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
};

export const completion = [
  // Nothing is selected until an arrow key is pressed, so Enter starts a new line however
  // fast one types, and needs no delay to guard it.
  autocompletion({ override: [complete], selectOnOpen: false, interactionDelay: 0, icons: false }),
  note,
  Prec.high(keymap.of([{ key: "Tab", run: acceptBest }])),
];
