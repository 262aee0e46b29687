// What the editor can hold. The draft, each example and each shared link keep their
// edits apart, so that opening one never costs the work on another.
import examples from "playground:examples";
import { decodeLink, isLink } from "./link.js";
import { stored, storedUnder, type Stored } from "./storage.js";

export interface Sheet {
  kind: "draft" | "earlier draft" | "example" | "shared";
  /** The fragment of the URL that opens it. */
  fragment: string;
  title: string;
  summary: string;
  /** The code before any edit. An earlier draft has none, and exists while its edits do. */
  original: string | undefined;
  edits: Stored;
}

const starter = `// Solve a·x = b. The manual says what else tm can do.
const a = tm.matrix([[4, 1], [2, 3]]);
const b = tm.matrix([[1], [2]]);

const x = await tm.linalg.solve(a, b);
show(x, { title: "The x with a·x = b" });
`;

export const draft: Sheet = {
  kind: "draft",
  fragment: "draft",
  title: "Your draft",
  summary: "Kept in this browser",
  original: starter,
  edits: stored("draft"),
};

export const gallery: Sheet[] = examples.map(({ id, title, summary, code }) => ({
  kind: "example",
  fragment: `example=${id}`,
  title,
  summary,
  original: code,
  edits: stored(`example.${id}`),
}));

/** The fragment of the visitor's own sheet that was last open. */
export const lastOpened = stored("opened");

function earlierDraft(replacedAt: string): Sheet {
  const date = new Date(Number(replacedAt)).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
  return {
    kind: "earlier draft",
    fragment: `earlier-draft=${replacedAt}`,
    title: "Earlier draft",
    summary: date,
    original: undefined,
    edits: stored(`earlier-draft.${replacedAt}`),
  };
}

function earlierDrafts(): Sheet[] {
  return storedUnder("earlier-draft.").reverse().map(earlierDraft);
}

/** The edits are stored under the whole link, which so keeps the original too. */
function sharedEdits(fragment: string): Stored {
  return stored(`shared.${fragment}`);
}

/** What the list needs of a sheet. Unlike the original of a link, it can be had at once. */
export type ListedSheet = Omit<Sheet, "original">;

function sharedSheet(fragment: string, original = ""): ListedSheet {
  const edits = sharedEdits(fragment);
  const firstLine = /[^\s/*].{0,80}/.exec(edits.get() ?? original)?.[0] ?? "";
  return { kind: "shared", fragment, title: "Shared code", summary: firstLine, edits };
}

/** Returns the sheets to list: all that hold the visitor's work, the open one, and the gallery. */
export function listedSheets(open: Sheet | undefined): ListedSheet[] {
  const shared = storedUnder("shared.").map((fragment) => sharedSheet(fragment));
  if (open?.kind === "shared" && !isEdited(open)) shared.push(sharedSheet(open.fragment, open.original));
  shared.sort((a, b) => (a.fragment < b.fragment ? -1 : 1));
  return [draft, ...earlierDrafts(), ...shared, ...gallery];
}

function ownSheet(fragment: string | undefined): Sheet | undefined {
  return [draft, ...gallery, ...earlierDrafts()].find((sheet) => sheet.fragment === fragment);
}

/** Returns the sheet to show when the address names none. */
export function startingSheet(): Sheet {
  return ownSheet(lastOpened.get()) ?? gallery[0] ?? draft;
}

/** Returns the sheet that a fragment opens, or undefined if it is no sheet's. It rejects if the sheet cannot be had. */
export async function sheetAt(address: string): Promise<Sheet | undefined> {
  if (isLink(address)) {
    const { code, fragment } = await decodeLink(address);
    // The editors end lines in this way, which must not count as an edit.
    return { ...sharedSheet(fragment, code), original: code.replace(/\r\n?/g, "\n") };
  }
  const [, kind, id] = /^(draft\b|example=|earlier-draft=)([\w-]*)/.exec(address.replace(/%3D/i, "=")) ?? [];
  if (kind === undefined) return undefined;
  const sheet = ownSheet(kind + (id ?? ""));
  if (!sheet) throw new Error(kind === "example=" ? "there is no such example" : "this browser does not have that draft");
  return sheet;
}

export function isEdited(sheet: ListedSheet): boolean {
  return sheet.edits.get() !== undefined;
}

/** Reports whether any sheet has edits that a reload would lose. */
export function hasUnsavedEdits(sheets = listedSheets(undefined)): boolean {
  return sheets.some((sheet) => sheet.edits.isUnsaved());
}

/** Returns the code that a sheet holds now. */
export function codeOf(sheet: Sheet): string | undefined {
  return sheet.edits.get() ?? sheet.original;
}

/** Returns the edits that Reset last took from a sheet. They last as long as the tab. */
export function resetEdits(sheet: Sheet): Stored {
  return stored(`reset.${sheet.fragment}`, "sessionStorage");
}

/** Reports whether a sheet may run unasked: only our own code, untouched, does. */
export function runsByItself(sheet: Sheet): boolean {
  return sheet.kind === "example" && !isEdited(sheet);
}

/**
 * Moves a sheet's code to the draft, and what was there to a new earlier draft.
 * If storage has no room for both, it changes nothing.
 */
export function keepAsDraft(sheet: Sheet, code: string): "kept" | "replaced" | "no room" {
  const old = draft.edits.get();
  const replaces = old !== undefined && old !== code && old.trim() !== "";
  const earlier = earlierDraft(String(Date.now()));
  if ((replaces && !earlier.edits.set(old)) || !draft.edits.set(code)) {
    earlier.edits.set(undefined);
    draft.edits.set(old);
    return "no room";
  }
  sheet.edits.set(undefined);
  return replaces ? "replaced" : "kept";
}

/** Takes over the edits to shared code that earlier releases stored for this tab alone. */
export function adoptSessionEdits(): void {
  for (const rest of storedUnder("v1=", "sessionStorage")) {
    const [old, edits] = [stored(`v1=${rest}`, "sessionStorage"), sharedEdits(`v1=${rest.replace(/=+$/, "")}`)];
    if (edits.get() === undefined && edits.set(old.get())) old.set(undefined);
  }
}
