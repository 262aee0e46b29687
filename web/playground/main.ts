// Joins the parts of the page: the gallery, the editor, the files and the run controls.
import { RunControls } from "./controls.js";
import { byId, html, say } from "./dom.js";
import { createEditor } from "./editor/codemirror.js";
import { FileShelf } from "./files/shelf.js";
import { encodeLink } from "./link.js";
import { draft, gallery, lastOpened, ownSheet, runsByItself, sheetAt, type Sheet } from "./sheets.js";

const notice = byId("sheet-notice", HTMLElement);
const reset = byId("reset", HTMLButtonElement);
const links = new Map([draft, ...gallery].map((sheet) => [sheet, linkTo(sheet)]));
let current = draft;

const controls = new RunControls();
const editor = createEditor(byId("editor", HTMLElement), save);
const shelf = new FileShelf(editor);

function linkTo({ fragment, title, summary }: Sheet): HTMLAnchorElement {
  return html("a", { href: `#${fragment}` }, html("strong", {}, title), html("span", {}, summary));
}

function run(): void {
  editor.markLine(undefined);
  shelf.closePreviews();
  controls.run({ code: editor.code(), files: shelf.files, shared: current.kind === "shared" }, editor);
}

function save(code: string): void {
  const edited = code !== current.original;
  reset.hidden = !edited || current.kind === "draft";
  if (!current.edits.set(edited ? code : undefined)) say(notice, "This browser refuses to store your edits, so a reload loses them.");
}

function openSheet(sheet: Sheet): void {
  current = sheet;
  if (sheet.kind !== "shared") lastOpened.set(sheet.fragment);
  const edits = sheet.edits.get();
  editor.open(edits ?? sheet.original);
  reset.hidden = edits === undefined || sheet.kind === "draft";
  byId("title", HTMLElement).textContent = sheet.title;
  document.title = `${sheet.title} · tilemat playground`;
  for (const [other, link] of links) link.ariaCurrent = other === sheet ? "page" : null;
  links.get(sheet)?.scrollIntoView({ block: "nearest", inline: "center" });
  say(notice, sheet.kind === "shared" ? "This code came with the link. It runs only when you press Run, and your draft is untouched." : "");
  controls.clear();
}

async function navigate(): Promise<void> {
  const { hash } = location;
  try {
    const sheet = await sheetAt(hash.slice(1));
    if (hash !== location.hash) return;
    openSheet(sheet);
    if (runsByItself(sheet)) run();
  } catch (error) {
    if (hash !== location.hash) return;
    openSheet(ownSheet(""));
    say(notice, `This link cannot be opened: ${(error as Error).message}.`);
  }
}

async function share(): Promise<void> {
  const [field, note] = [byId("link", HTMLInputElement), byId("link-note", HTMLElement)];
  try {
    field.value = new URL(`#${await encodeLink(editor.code())}`, location.href).href;
  } catch (error) {
    say(notice, `This code cannot be shared: ${(error as Error).message}.`);
    return;
  }
  note.textContent = "Copy the link.";
  byId("share-dialog", HTMLDialogElement).showModal();
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    note.textContent = "The link is copied.";
  } catch {
    // Without the clipboard, the link is there and selected.
  }
}

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || !["Enter", "."].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "Enter") run();
  else controls.stop();
}

byId("sheets", HTMLElement).append(...links.values());
byId("run", HTMLButtonElement).onclick = () => {
  run();
  // On a phone the output lies below the editor.
  byId("results", HTMLElement).scrollIntoView({ block: "nearest", behavior: "smooth" });
};
byId("share", HTMLButtonElement).onclick = share;
reset.onclick = () => {
  editor.replace(current.original);
};
for (const setting of [controls.device, controls.timing]) {
  setting.addEventListener("change", () => {
    if (runsByItself(current)) run();
  });
}
addEventListener("keydown", onKey, { capture: true });
// Otherwise the next keystroke here would undo what was written in another tab.
addEventListener("storage", () => {
  const code = current.edits.get() ?? current.original;
  if (code !== editor.code()) editor.open(code);
});
addEventListener("hashchange", () => void navigate());
void navigate();
