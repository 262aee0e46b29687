// Shows the declaration and the doc comment of a name.
import { hoverTooltip } from "@codemirror/view";
import { html } from "../dom.js";
import { ask } from "./language/client.js";
import type { Explanation } from "./language/protocol.js";

/** Renders the paragraphs, the blocks of code and the inline code of a doc comment. */
function renderDoc(doc: string): HTMLElement[] {
  const paragraph = (text: string) => html("p", {}, ...text.split("`").map((piece, i) => (i % 2 ? html("code", {}, piece) : piece)));
  return doc.split(/```\w*/).flatMap((block, i): HTMLElement[] => {
    if (i % 2) return [html("pre", {}, block.trim())];
    return block.split(/\n\s*\n/).filter((text) => text.trim()).map(paragraph);
  });
}

export function renderExplanation({ declaration, doc }: Explanation): HTMLElement {
  return html("div", { className: "api-doc" }, html("code", { className: "declaration" }, declaration), ...renderDoc(doc));
}

export const docsOnHover = hoverTooltip(
  async ({ state }, position) => {
    const word = state.wordAt(position);
    const found = word && (await ask("explain", { code: state.doc.toString(), position: word.from }));
    return found ? { pos: found.from, end: found.to, create: () => ({ dom: renderExplanation(found) }) } : null;
  },
  { hideOnChange: true },
);
