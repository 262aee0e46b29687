// The full editor. Its colours are in static/editor.css.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { apiHelp } from "./completion.js";
import type { CreateEditor } from "./editor.js";

const setErrorLine = StateEffect.define<number | undefined>();

/** A program can claim any line, and the code may have changed since it ran. */
function nearestLine(doc: Text, line: number) {
  return doc.line(Math.min(Math.max(line, 1), doc.lines));
}

const errorLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(setErrorLine));
    if (!effect) return docChanged ? Decoration.none : marks;
    const line = effect.value;
    if (line === undefined) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "error-line" }).range(nearestLine(newDoc, line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const createEditor: CreateEditor = (parent, onChange) => {
  const extensions = [
    lineNumbers(),
    EditorView.lineWrapping,
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    history(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    javascript(),
    syntaxHighlighting(classHighlighter),
    autocompletion({ icons: false }),
    apiHelp,
    errorLine,
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, { key: "Tab", run: acceptCompletion }, indentWithTab]),
    EditorView.contentAttributes.of({ "aria-label": "Code. Press Escape, then Tab, to leave the editor." }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    }),
  ];
  const view = new EditorView({ parent });
  return {
    code: () => view.state.doc.toString(),
    open(doc) {
      view.setState(EditorState.create({ doc, extensions }));
      view.scrollDOM.scrollTo(0, 0);
    },
    replace(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
    insert(insert) {
      const { from } = view.state.doc.lineAt(view.state.selection.main.head);
      view.dispatch({ changes: { from, insert }, selection: { anchor: from + insert.length }, scrollIntoView: true });
      view.focus();
    },
    markLine(line) {
      view.dispatch({ effects: setErrorLine.of(line) });
    },
    goToLine(line) {
      view.dispatch({ selection: { anchor: nearestLine(view.state.doc, line).to }, scrollIntoView: true });
      view.focus();
    },
  };
};
