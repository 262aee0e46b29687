// Puts what a query names before what only mentions it.
import type { Entry, Search } from "./entry.js";
import { fullTextSearch } from "./full-text.js";

export function createSearch(entries: Entry[]): Search {
  const fullText = fullTextSearch(entries);
  const api = entries.filter(({ kind }) => kind);
  const functions = api.filter(({ kind }) => kind === "function");
  return (query) => {
    // "np.linalg.inv(a)" gives the path "linalg.inv" and the name "inv".
    const path = query.toLowerCase().replace(/^(np|numpy|scipy)\.|\(.*/g, "");
    const name = path.slice(path.lastIndexOf(".") + 1);
    const named = (wanted: string) => (entry: Entry) => `.${entry.title.toLowerCase()}`.endsWith(`.${wanted}`);
    const ranked = [
      functions.filter(named(path)),
      functions.filter(named(name)),
      functions.filter(({ aliases }) => aliases?.includes(name)),
      // "determinant" is not a name, but it is what one function returns.
      functions.filter(({ text }) => /^Returns the (.+?)(?:[.,:]| of )/.exec(text)?.[1]?.toLowerCase() === path),
      api.filter(named(name)),
      fullText(query),
    ];
    return [...new Set(ranked.flat())];
  };
}
