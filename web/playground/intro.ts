// Opens and closes the introduction. It is a script of its own, which runs before main.js
// has loaded, and so before that stores which sheet is open.
import { byId } from "./dom.js";
import { stored } from "./storage.js";

const intro = byId("intro", HTMLElement);
const about = byId("about", HTMLButtonElement);

function setOpen(open: boolean): void {
  intro.hidden = !open;
  about.ariaExpanded = String(open);
}

about.onclick = () => {
  setOpen(intro.hidden);
};
byId("close-intro", HTMLButtonElement).onclick = () => {
  setOpen(false);
  about.focus();
};
// One who has been here before, or who follows a link to some code, has come for the editor.
setOpen(location.hash === "" && stored("opened").get() === undefined);
