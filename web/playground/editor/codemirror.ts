// The full editor. Its colours are in static/editor.css.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { completion } from "./completion.js";
import type { CreateEditor } from "./editor.js";
import { docsOnHover } from "./explanation.js";
import { signatureHelp } from "./signature.js";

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

/** Keeps tooltips off the toolbar above the editor, and off the edges of the window. */
function tooltipSpace({ dom }: EditorView) {
  const { clientWidth, clientHeight } = document.documentElement;
  return { top: Math.max(0, dom.getBoundingClientRect().top), left: 4, right: clientWidth - 4, bottom: clientHeight };
}

export const createEditor: CreateEditor = (parent, onChange) => {
  // Tab does not indent, so that it can leave the editor. Brackets do not close themselves,
  // as whoever then types the } of a block has one too many.
  const extensions = [
    lineNumbers(),
    EditorView.lineWrapping,
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    history(),
    indentOnInput(),
    bracketMatching(),
    search({ top: true }),
    javascriptLanguage,
    syntaxHighlighting(classHighlighter),
    tooltips({ tooltipSpace }),
    completion,
    signatureHelp,
    docsOnHover,
    errorLine,
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": "Code", tabindex: "0" }),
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
      const anchor = nearestLine(view.state.doc, line).to;
      parent.scrollIntoView({ block: "nearest" });
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
  };
};
