// Keeps the editor, the list of sheets, the address and the browser's storage in step.
import { button, byId, html } from "./dom.js";
import type { Editor } from "./editor/editor.js";
import { SheetList } from "./sheet-list.js";
import {
  adoptSessionEdits, codeOf, draft, hasUnsavedEdits, isEdited, keepAsDraft, lastOpened, listedSheets, resetEdits,
  sheetAt, startingSheet, type ListedSheet, type Sheet,
} from "./sheets.js";

/** What the rest of the page is told. */
export interface WorkbookEvents {
  /** The editor holds other code, so the last run's results no longer belong to it. */
  replaced(): void;
  /** The visitor went to a sheet. */
  arrived(): void;
}

/** What it takes to bring a removed sheet back. `open` is set if the editor held it. */
interface Removal {
  sheet: ListedSheet;
  edits: string | undefined;
  open: Sheet | undefined;
}

const descriptions: Partial<Record<Sheet["kind"], string>> = {
  shared: "This code came with a link. It runs only when you press Run.",
  "earlier draft": "This was your draft, until other code took its place.",
};

/** All the sheets, of which the editor holds one. */
export class Workbook {
  /** It is undefined until the first address has been read. */
  current: Sheet | undefined;
  readonly #editor: Editor;
  readonly #events: WorkbookEvents;
  readonly #notice = byId("sheet-notice", HTMLElement);
  readonly #reset = byId("reset", HTMLButtonElement);
  readonly #list = new SheetList((sheet) => {
    this.#remove(sheet);
  });
  readonly #keepButton = button("Keep as my draft", () => {
    this.#keep();
  });
  readonly #undoResetButton = button("Undo reset", () => {
    this.#undoReset();
  });
  /** What has just happened, if anything. It comes before the description of the sheet. */
  #news: HTMLElement | undefined;
  /** One Undo brings back all of them, as the second half of a double click lands on the next row's button. */
  #removals: Removal[] = [];
  /** What the notice was last made from. */
  #noticeState: unknown[] = [];

  constructor(editor: Editor, events: WorkbookEvents) {
    this.#editor = editor;
    this.#events = events;
    this.#reset.onclick = () => {
      this.#resetSheet();
    };
    adoptSessionEdits();
    // Otherwise the next keystroke here would undo what was written in another tab.
    for (const type of ["storage", "pageshow"]) addEventListener(type, this.#reread);
    addEventListener("beforeunload", (event) => {
      if (hasUnsavedEdits()) event.preventDefault();
    });
    addEventListener("hashchange", () => void this.#navigate());
    void this.#navigate();
  }

  /** Stores the editor's code as the open sheet's. */
  save(code: string): void {
    const sheet = this.current;
    if (!sheet) return;
    const edited = code !== sheet.original;
    if (edited) resetEdits(sheet).set(undefined);
    sheet.edits.set(edited ? code : undefined);
    this.#render();
  }

  /** Shows a message above the code until another sheet opens. */
  tell(text: string, ...actions: HTMLButtonElement[]): void {
    this.#news = noticeLine(text, ...actions);
    this.#render();
  }

  async #navigate(): Promise<void> {
    const { hash } = location;
    let sheet: Sheet | undefined;
    let fault: Error | undefined;
    try {
      sheet = await sheetAt(hash.slice(1));
    } catch (error) {
      fault = error as Error;
    }
    // An entry of the history whose address names no sheet remembers the one that it showed.
    const shownBefore = (history.state as { sheet?: string } | null)?.sheet ?? "";
    sheet ??= await sheetAt(shownBefore).catch(() => undefined);
    sheet ??= (fault ? undefined : this.current) ?? startingSheet();
    if (hash !== location.hash) return;
    history.replaceState({ sheet: sheet.fragment }, "");

    const isOther = sheet.fragment !== this.current?.fragment;
    this.#news = fault && noticeLine(`This link cannot be opened: ${fault.message}.`);
    if (isOther) this.#open(sheet);
    else this.#render();
    if (isOther && !fault) this.#events.arrived();
  }

  #open(sheet: Sheet): void {
    this.current = sheet;
    this.#removals = [];
    if (sheet.kind !== "shared") lastOpened.set(sheet.fragment);
    this.#editor.open(codeOf(sheet) ?? "");
    byId("title", HTMLElement).textContent = sheet.title;
    document.title = `${sheet.title} · tilemat playground`;
    this.#render();
    this.#list.scrollTo(sheet);
    this.#events.replaced();
  }

  /** Opens a sheet as a step of the history. A change of the hash would come too late for the message that follows. */
  #goTo(sheet: Sheet): void {
    // Back must not lead to an earlier draft that has just ceased to exist.
    const step = this.current && codeOf(this.current) === undefined ? "replaceState" : "pushState";
    history[step]({ sheet: sheet.fragment }, "", `#${sheet.fragment}`);
    this.#news = undefined;
    this.#open(sheet);
  }

  readonly #reread = (): void => {
    const code = this.current && codeOf(this.current);
    if (code !== undefined && code !== this.#editor.code()) this.#editor.open(code);
    this.#render();
  };

  #resetSheet(): void {
    const sheet = this.current;
    if (sheet?.original === undefined) return;
    const edits = this.#editor.code();
    this.#editor.replace(sheet.original);
    resetEdits(sheet).set(edits);
    this.#render();
    this.#events.replaced();
    this.#undoResetButton.focus();
  }

  #undoReset(): void {
    const edits = this.current && resetEdits(this.current).get();
    if (edits === undefined) return;
    this.#editor.replace(edits);
    this.#events.replaced();
    this.#reset.focus();
  }

  #keep(): void {
    if (!this.current) return;
    const outcome = keepAsDraft(this.current, this.#editor.code());
    if (outcome === "no room") {
      this.tell("This browser refuses to store the code, so your draft is as it was.");
      return;
    }
    this.#goTo(draft);
    this.tell(`This is your draft now.${outcome === "replaced" ? " The one before is in the list, as “Earlier draft”." : ""}`);
    this.#list.focus(draft);
  }

  #remove(sheet: ListedSheet): void {
    const open = this.current?.fragment === sheet.fragment ? this.current : undefined;
    const removals = [...this.#removals, { sheet, edits: sheet.edits.get(), open }];
    sheet.edits.set(undefined);
    if (open) this.#goTo(draft);
    this.#removals = removals;
    const undo = button("Undo", () => {
      this.#undoRemovals();
      this.#list.focus(sheet);
    });
    this.tell(`${subjectOf(removals)} removed.`, undo);
    undo.focus();
  }

  #undoRemovals(): void {
    const removals = this.#removals.splice(0);
    for (const { sheet, edits } of removals) sheet.edits.set(edits);
    const open = removals.find((removal) => removal.open)?.open;
    if (open) this.#goTo(open);
    this.tell(`${subjectOf(removals)} back in the list.`);
  }

  #render(): void {
    const sheet = this.current;
    const sheets = listedSheets(sheet);
    this.#list.update(sheets, sheet);
    if (!sheet) return;
    const edited = isEdited(sheet);
    this.#reset.hidden = !edited || (sheet.kind !== "example" && sheet.kind !== "shared");

    const description = descriptions[sheet.kind];
    const canUndoReset = !edited && resetEdits(sheet).get() !== undefined;
    const unsaved = hasUnsavedEdits(sheets);
    // A screen reader would read the notice out again at each keystroke.
    const state = [this.#news, unsaved, canUndoReset, description];
    if (state.every((part, i) => part === this.#noticeState[i])) return;
    this.#noticeState = state;
    const lines = [
      this.#news,
      unsaved && noticeLine("This browser refuses to store your edits, so a reload loses them."),
      canUndoReset && noticeLine("This is the original code again.", this.#undoResetButton),
      description && noticeLine(description, this.#keepButton),
    ].filter((line) => line instanceof HTMLElement);
    this.#notice.replaceChildren(...lines);
    this.#notice.hidden = lines.length === 0;
  }
}

function subjectOf(removals: Removal[]): string {
  return removals.length === 1 ? `“${removals[0]?.sheet.title ?? ""}” is` : `${removals.length} sheets are`;
}

function noticeLine(text: string, ...actions: HTMLButtonElement[]): HTMLElement {
  return html("span", {}, html("span", {}, text), ...actions);
}
