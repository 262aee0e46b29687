// Stands in for full-text.ts in a site that is built without npm's packages.
import type { Entry, Search } from "./entry.js";

export function fullTextSearch(entries: Entry[]): Search {
  return (query) => {
    const words = query.toLowerCase().split(/\s+/);
    const hasAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
    return [...entries.filter(({ title }) => hasAll(title)), ...entries.filter(({ title, text }) => hasAll(`${title} ${text}`))];
  };
}
