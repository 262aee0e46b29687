/** A place that a search can find. It matches searchEntry in web/internal/docsite/search.go. */
export interface Entry {
  url: string;
  title: string;
  /** The part of the site, or the chapter. */
  place: string;
  text: string;
  /** A section of the manual has no kind, and a row of one of its tables is a "row". The rest is the reference. */
  kind?: "function" | "class" | "interface" | "type" | "value" | "row";
  /** Further names that find it, such as NumPy's, in lower case. */
  aliases?: string[];
}

/** Returns the entries that match a query, the best first. */
export type Search = (query: string) => Entry[];
