// The editor of a build without npm: a text area beside its line numbers.
import { html } from "../dom.js";
import type { CreateEditor } from "./editor.js";

export const createEditor: CreateEditor = (parent, onChange) => {
  const createArea = (value: string) =>
    html("textarea", { value, ariaLabel: "Code", spellcheck: false, autocapitalize: "off", wrap: "off" });
  let area = createArea("");
  const gutter = html("div", { className: "gutter", ariaHidden: "true" });
  parent.append(html("div", { className: "plain-editor" }, gutter, area));

  const number = (marked?: number) => {
    const lines = area.value.split("\n").map((_, i) => html("div", { className: i + 1 === marked ? "error-line" : "" }, String(i + 1)));
    gutter.replaceChildren(...lines);
    gutter.scrollTop = area.scrollTop;
  };
  const changed = () => {
    number();
    onChange(area.value);
  };
  const edit = (text: string, from: number, to: number) => {
    area.focus();
    area.setSelectionRange(from, to);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else lets the user undo the edit
    if (!document.execCommand("insertText", false, text)) area.setRangeText(text);
    changed();
  };

  return {
    code: () => area.value,
    open(code) {
      // A text area's undo history outlasts a new value, and would put one sheet's edits into the next.
      const [old, hadFocus] = [area, document.activeElement === area];
      area = createArea(code);
      area.oninput = changed;
      area.onscroll = () => (gutter.scrollTop = area.scrollTop);
      area.setSelectionRange(0, 0);
      old.replaceWith(area);
      if (hadFocus) area.focus({ preventScroll: true });
      number();
    },
    replace(code) {
      edit(code, 0, area.value.length);
    },
    insert(lines) {
      const start = area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;
      edit(lines, start, start);
    },
    markLine: number,
    goToLine(line) {
      const lines = area.value.split("\n");
      const end = lines.slice(0, line).join("\n").length;
      area.setSelectionRange(end, end);
      area.focus({ preventScroll: true });
      const lineHeight = parseFloat(getComputedStyle(area).lineHeight);
      area.scrollTo(0, line * lineHeight - area.clientHeight / 2);
      parent.scrollIntoView({ block: "nearest" });
    },
  };
};
