// Completes and explains the API, from the doc comments of the package itself.
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { javascriptLanguage, scopeCompletionSource } from "@codemirror/lang-javascript";
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import api from "playground:api";
import { html } from "../dom.js";

type Member = NonNullable<(typeof api)[string]>[number];

const builtIns = { Math, Array, Number, Object, JSON, Promise, Float32Array, Float64Array, Int32Array, console, performance };

/** The classes whose members may follow a text. Nothing infers types: what is not known is taken for a matrix. */
const receivers: [before: RegExp, classes: string[]][] = [
  [new RegExp(`\\b(${Object.keys(builtIns).join("|")})\\.$`), []],
  [/\.linalg\.$/, ["Linalg", "Decompositions"]],
  [/\.blas\.$/, ["Blas", "BlasBase"]],
  [/\.fft\.$/, ["FFT"]],
  [/\.sparse\.$/, ["Sparse"]],
  [/\.io\.$/, ["IO"]],
  [/\.device\.$/, ["DeviceInfo"]],
  [/\b(tm|cpu|gpu|device)\.$/, ["Tilemat"]],
  [/\b(lu|qr|cholesky)\.$/, ["Factorization", "TriangularFactorization", "LUFactorization", "CholeskyFactorization", "Resource"]],
  [/(?<![\w$])\d+\.$/, []],
  [/(?<!\.)\.$/, ["Matrix", "Operations", "Resource"]],
  [/$/, ["Playground"]],
];

/** Returns the members that a name starting at a position may be. */
function membersAt(state: EditorState, position: number): Member[] {
  if (/Comment|String/.test(syntaxTree(state).resolveInner(position, 1).name)) return [];
  const before = state.sliceDoc(Math.max(0, position - 40), position);
  const classes = receivers.find(([pattern]) => pattern.test(before))?.[1] ?? [];
  return classes.flatMap((name) => api[name] ?? []);
}

function describe({ name, signature, doc }: Member): HTMLElement {
  const pieces = doc.split("`").map((piece, i) => (i % 2 ? html("code", {}, piece) : piece));
  return html("div", { className: "api-doc" }, html("code", { className: "signature" }, name + signature), html("p", {}, ...pieces));
}

function complete(context: CompletionContext): CompletionResult | null {
  const from = context.matchBefore(/[\w$]+/)?.from ?? context.pos;
  if (from === context.pos && !context.explicit && !context.matchBefore(/\./)) return null;
  if (/Comment|String/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
  const options = membersAt(context.state, from).map((member) => ({ label: member.name, info: () => describe(member) }));
  return { from, options, validFor: /^[\w$]*$/ };
}

const explain = hoverTooltip(({ state }, position) => {
  const word = state.wordAt(position);
  const member = word && membersAt(state, word.from).find(({ name }) => name === state.sliceDoc(word.from, word.to));
  return member ? { pos: word.from, end: word.to, create: () => ({ dom: describe(member) }) } : null;
});

/** The extensions that complete the API, and explain the name under the pointer. */
export const apiHelp = [
  javascriptLanguage.data.of({ autocomplete: complete }),
  javascriptLanguage.data.of({ autocomplete: scopeCompletionSource(builtIns) }),
  explain,
];
