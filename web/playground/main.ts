// Joins the parts of the page: the sheets, the editor, the files and the run controls.
import { RunControls } from "./controls.js";
import { byId } from "./dom.js";
import { createEditor } from "./editor/codemirror.js";
import { FileShelf } from "./files/shelf.js";
import { share } from "./share.js";
import { runsByItself } from "./sheets.js";
import { Workbook } from "./workbook.js";

const controls = new RunControls();
const editor = createEditor(byId("editor", HTMLElement), (code) => {
  workbook.save(code);
});
const shelf = new FileShelf(editor);
const workbook = new Workbook(editor, {
  replaced() {
    controls.clear();
  },
  arrived: runIfOurs,
});

function run(): void {
  editor.markLine(undefined);
  shelf.closePreviews();
  controls.run({ code: editor.code(), files: shelf.files, shared: workbook.current?.kind === "shared" }, editor);
}

function runIfOurs(): void {
  if (workbook.current && runsByItself(workbook.current)) run();
}

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || !["Enter", "."].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "Enter") run();
  else controls.stop();
}

byId("run", HTMLButtonElement).onclick = () => {
  run();
  // On a phone the output lies below the editor.
  byId("results", HTMLElement).scrollIntoView({ block: "nearest", behavior: "smooth" });
};
byId("share", HTMLButtonElement).onclick = () => {
  share(editor.code()).catch((error: unknown) => {
    workbook.tell(`This code cannot be shared: ${(error as Error).message}.`);
  });
};
for (const setting of [controls.device, controls.timing]) setting.addEventListener("change", runIfOurs);
addEventListener("keydown", onKey, { capture: true });
