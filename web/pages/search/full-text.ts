// Searches titles and text with MiniSearch, which ranks the matches and forgives a slip in spelling.
import MiniSearch from "minisearch";
import type { Entry, Search } from "./entry.js";

export function fullTextSearch(entries: Entry[]): Search {
  const index = new MiniSearch({ fields: ["title", "aliases", "text"] });
  // The words within a name count too: "solveTriangular" is found by "triangular".
  const withParts = (title: string) => `${title} ${title.replace(/([a-z])([A-Z])/g, "$1 $2")}`;
  index.addAll(entries.map(({ title, aliases, text }, id) => ({ id, title: withParts(title), aliases: aliases?.join(" "), text })));
  return (query) =>
    index
      .search(query, { boost: { title: 4, aliases: 3 }, combineWith: "AND", prefix: true, fuzzy: (word) => (word.length > 4 ? 0.2 : false) })
      .flatMap(({ id }) => entries[id as number] ?? []);
}
