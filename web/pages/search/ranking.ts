// Puts what a query names before what only mentions it.
import type { Entry, Search } from "./entry.js";
import { fullTextSearch } from "./full-text.js";

export function createSearch(entries: Entry[]): Search {
  const rows = entries.filter(({ kind }) => kind === "row");
  // The text of a row is also in its section's.
  const fullText = fullTextSearch(entries.filter(({ kind }) => kind !== "row"));
  const api = entries.filter(({ kind }) => kind && kind !== "row");
  const functions = api.filter(({ kind }) => kind === "function");
  return (query) => {
    // "np.linalg.inv(a)" gives the path "linalg.inv" and the name "inv".
    const path = query.toLowerCase().replace(/^(np|numpy|scipy)\.|\(.*/g, "");
    const name = path.slice(path.lastIndexOf(".") + 1);
    const named = (wanted: string) => (entry: Entry) => `.${entry.title.toLowerCase()}`.endsWith(`.${wanted}`);
    const ranked = [
      path === name ? [] : functions.filter(named(path)),
      // One who asks for "dot" more likely means NumPy's than the BLAS routine.
      functions.filter(named(name)).filter(({ title }) => !title.startsWith("tm.blas.")),
      functions.filter(({ aliases }) => aliases?.includes(name)),
      // "determinant" is not a name, but it is what one function returns.
      functions.filter(({ text }) => /^Returns the (.+?)(?:[.,:]| of )/.exec(text)?.[1]?.toLowerCase() === path),
      functions.filter(named(name)),
      api.filter(named(name)),
      rows.filter(({ aliases }) => aliases?.includes(name)),
      fullText(query),
    ];
    return [...new Set(ranked.flat())];
  };
}
