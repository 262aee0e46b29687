// The search field and its list of matches, which work as ARIA's combobox.
import { byId, html } from "../../playground/dom.js";
import type { Entry, Search } from "./entry.js";
import { createSearch } from "./ranking.js";

const maxMatches = 20;
const excerptLength = 140;

const box = byId("search", HTMLElement);
const field = byId("query", HTMLInputElement);
const panel = byId("search-panel", HTMLElement);
const list = byId("matches", HTMLElement);
const status = byId("search-status", HTMLElement);

let loading: Promise<Search> | undefined;
let options: HTMLAnchorElement[] = [];
let selected = 0;

/** Fetches the index once, unless that fails. */
function loadIndex(): Promise<Search> {
  if (!loading) {
    loading = fetch("search.json").then(async (response) => {
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return createSearch((await response.json()) as Entry[]);
    });
    loading.catch(() => (loading = undefined));
  }
  return loading;
}

async function showMatches(): Promise<void> {
  try {
    const search = await loadIndex();
    const query = field.value.trim();
    const matches = query ? search(query) : [];
    options = matches.slice(0, maxMatches).map((entry, i) => optionFor(entry, query, `match-${i}`));
    status.textContent = matches.length > maxMatches ? `The best ${maxMatches} of ${matches.length} matches` : count(matches.length);
  } catch (error) {
    options = [];
    status.textContent = `The search cannot be loaded: ${(error as Error).message}. Type to try again.`;
  }
  list.replaceChildren(...options);
  list.hidden = options.length === 0;
  setOpen(field.value.trim() !== "" && document.activeElement === field);
  select(0);
}

function count(matches: number): string {
  return matches === 1 ? "1 match" : `${matches || "No"} matches`;
}

function optionFor({ url, title, place, text, kind }: Entry, query: string, id: string): HTMLAnchorElement {
  // A function's doc starts with what it does. A section is quoted from near the query's first word.
  const found = kind ? 0 : text.toLowerCase().indexOf(query.toLowerCase().split(" ")[0] ?? "");
  const start = text.lastIndexOf(" ", found - excerptLength / 4) + 1;
  const excerpt = (start > 0 ? "…" : "") + text.slice(start, start + excerptLength) + (text.length > start + excerptLength ? "…" : "");
  const heading = html(kind ? "code" : "strong", {}, title);
  return html("a", { id, href: url, role: "option", tabIndex: -1 }, heading, html("small", {}, place), html("span", {}, excerpt));
}

function setOpen(open: boolean): void {
  panel.hidden = !open;
  field.ariaExpanded = String(open);
}

function select(index: number): void {
  selected = index;
  for (const [i, option] of options.entries()) option.ariaSelected = String(i === index);
  field.setAttribute("aria-activedescendant", options[index]?.id ?? "");
  options[index]?.scrollIntoView({ block: "nearest" });
}

function onKey(event: KeyboardEvent): void {
  if (event.key === "Enter") {
    // The index may still be on its way.
    if (panel.hidden) void showMatches().then(() => options[0]?.click());
    else options[selected]?.click();
  } else if (event.key === "Escape") {
    setOpen(false);
  } else if ((event.key === "ArrowDown" || event.key === "ArrowUp") && options.length > 0) {
    event.preventDefault();
    setOpen(true);
    select((selected + (event.key === "ArrowDown" ? 1 : options.length - 1)) % options.length);
  }
}

/** Shows the search field. The key "/" goes to it. */
export function startSearch(): void {
  box.hidden = false;
  field.onfocus = field.oninput = showMatches;
  field.onkeydown = onKey;
  field.onblur = () => {
    setOpen(false);
  };
  // The field keeps the focus, or the list would close before the click.
  panel.onmousedown = (event) => {
    event.preventDefault();
  };
  list.onclick = () => {
    field.blur();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === field || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    field.select();
    field.focus();
  });
}
