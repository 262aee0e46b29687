/** A place that a search can find. It matches searchEntry in web/internal/docsite/search.go. */
export interface Entry {
  url: string;
  title: string;
  /** The part of the site, or the chapter. */
  place: string;
  text: string;
  /** Only the entries of the reference have a kind. */
  kind?: "function" | "class" | "interface" | "type" | "value";
  /** NumPy's and SciPy's names for it, in lower case. */
  aliases?: string[];
}

/** Returns the entries that match a query, the best first. */
export type Search = (query: string) => Entry[];
