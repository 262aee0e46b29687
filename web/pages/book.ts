// The script of the manual and the reference. CSS shows the chapter that the fragment names; this follows it.
import { byId, say } from "../playground/dom.js";
import { startSearch } from "./search/box.js";

const bookTitle = document.title;
const contents = byId("contents", HTMLElement);
const list = contents.querySelector("details");
/** Where the list of chapters lies above the text, as in pages.css. */
const narrow = matchMedia("(max-width: 800px)");

function followFragment(): void {
  const target = document.querySelector(":target");
  const chapter = target?.closest("article") ?? document.querySelector("article");
  say(byId("missing", HTMLElement), location.hash && !target ? "The part that this link names is not here. Try the search." : "");
  document.title = `${chapter?.querySelector("h1")?.textContent ?? ""} · ${bookTitle}`;
  for (const link of contents.querySelectorAll("a")) link.ariaCurrent = link.hash === `#${chapter?.id ?? ""}` ? "page" : null;
  if (narrow.matches && list?.open) {
    list.open = false;
    target?.scrollIntoView();
  }
  const current = contents.querySelector<HTMLElement>("[aria-current]");
  // scrollIntoView would move the place from which the Tab key goes on.
  if (current && Math.abs(current.offsetTop - contents.scrollTop - contents.clientHeight / 2) > contents.clientHeight / 2) {
    contents.scrollTop = current.offsetTop - contents.clientHeight / 3;
  }
}

narrow.onchange = () => list?.toggleAttribute("open", !narrow.matches);
// Back restores the scroll position before the chapter shows again, and so loses it.
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a")) history.replaceState(scrollY, "");
});
addEventListener("hashchange", () => {
  followFragment();
  if (typeof history.state === "number") scrollTo({ top: history.state });
});
// A browser may settle the target only once the page has loaded.
addEventListener("load", followFragment);
list?.toggleAttribute("open", !narrow.matches);
startSearch();
