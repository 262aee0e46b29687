// What the editor can hold. The draft, each example and each shared link keep their
// edits apart, so that opening one never costs the work on another.
import examples from "playground:examples";
import { decodeLink, isLink } from "./link.js";
import { stored, type Stored } from "./storage.js";

export interface Sheet {
  kind: "draft" | "example" | "shared";
  /** The fragment of the URL that opens it. */
  fragment: string;
  title: string;
  summary: string;
  original: string;
  edits: Stored;
}

const starter = `// Type "tm." to see what there is.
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

/** Returns the draft or the example that a fragment names, or else the one to start with. */
export function ownSheet(fragment: string): Sheet {
  const named = (wanted?: string) => [draft, ...gallery].find((sheet) => sheet.fragment === wanted);
  return named(fragment) ?? named(lastOpened.get()) ?? gallery[0] ?? draft;
}

/** Returns the sheet that a fragment opens. It rejects for a link that cannot be read. */
export async function sheetAt(fragment: string): Promise<Sheet> {
  if (!isLink(fragment)) return ownSheet(fragment);
  const original = await decodeLink(fragment);
  return { kind: "shared", fragment, title: "Shared code", summary: "", original, edits: stored(fragment, "sessionStorage") };
}

/** Reports whether a sheet may run unasked: only our own code, untouched, does. */
export function runsByItself(sheet: Sheet): boolean {
  return sheet.kind === "example" && sheet.edits.get() === undefined;
}
