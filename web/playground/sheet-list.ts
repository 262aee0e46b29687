import { button, byId, html } from "./dom.js";
import { isEdited, type ListedSheet, type Sheet } from "./sheets.js";

/** The links to the draft, to the visitor's other work and to the gallery. */
export class SheetList {
  readonly #element = byId("sheets", HTMLElement);
  readonly #onRemove: (sheet: ListedSheet) => void;
  /** By fragment. A row is replaced only when it changes, as that would cost it the focus, or a click in progress. */
  #rows = new Map<string, HTMLElement>();

  constructor(onRemove: (sheet: ListedSheet) => void) {
    this.#onRemove = onRemove;
  }

  /** Shows the sheets, and which of them is open. */
  update(sheets: ListedSheet[], open: Sheet | undefined): void {
    const rows = new Map(sheets.map((sheet) => [sheet.fragment, this.#row(sheet)]));
    for (const [fragment, old] of this.#rows) {
      old.querySelector("a")?.removeAttribute("aria-current");
      if (old.isEqualNode(rows.get(fragment) ?? null)) rows.set(fragment, old);
      else old.remove();
    }
    for (const [i, row] of [...rows.values()].entries()) {
      if (!row.isConnected) this.#element.insertBefore(row, this.#element.children[i] ?? null);
    }
    this.#rows = rows;
    if (open) rows.get(open.fragment)?.querySelector("a")?.setAttribute("aria-current", "page");
  }

  /** Brings a sheet's link into view. Unlike scrollIntoView, it leaves the page itself where it is. */
  scrollTo(sheet: Sheet): void {
    const row = this.#rows.get(sheet.fragment)?.getBoundingClientRect();
    const sidebar = this.#element.closest("aside");
    if (!row || !sidebar) return;
    const [list, { top, bottom }] = [this.#element.getBoundingClientRect(), sidebar.getBoundingClientRect()];
    this.#element.scrollLeft += (row.left + row.right - list.left - list.right) / 2;
    sidebar.scrollTop += Math.min(row.top - top, 0) + Math.max(row.bottom - bottom, 0);
  }

  focus(sheet: ListedSheet): void {
    this.#rows.get(sheet.fragment)?.querySelector("a")?.focus();
  }

  #row(sheet: ListedSheet): HTMLElement {
    const { kind, fragment, title, summary } = sheet;
    const edited = isEdited(sheet);
    const mark = edited && (kind === "example" || kind === "shared") ? [" ", html("em", {}, "edited")] : [];
    const link = html("a", { href: `#${fragment}` }, html("strong", {}, title, ...mark), html("span", {}, summary));
    const row = html("div", { className: kind === "example" ? "gallery-sheet" : "own-sheet" }, link);
    if (edited && (kind === "shared" || kind === "earlier draft")) {
      const remove = () => {
        this.#onRemove(sheet);
      };
      row.append(button("×", remove, { ariaLabel: `Remove ${title}: ${summary}`, title: "Remove" }));
    }
    return row;
  }
}
