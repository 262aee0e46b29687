// A browser may refuse storage, or have it full. The page must work all the same.

/** A text that outlasts a reload. */
export interface Stored {
  get(): string | undefined;
  /** Stores the text, or forgets it if undefined, and reports whether that worked. */
  set(text: string | undefined): boolean;
  /** Reports whether the browser has refused the text, which so ends with the page. */
  isUnsaved(): boolean;
}

type Area = "localStorage" | "sessionStorage";

const keyPrefix = "tilemat.playground.";

/** What could not be stored lasts until the page closes. */
const unsaved = new Map<string, string | undefined>();

/** Returns the text with a name, which all tabs share unless it is in session storage. */
export function stored(name: string, area: Area = "localStorage"): Stored {
  const key = keyPrefix + name;
  return {
    get() {
      try {
        return unsaved.has(key) ? unsaved.get(key) : (window[area].getItem(key) ?? undefined);
      } catch {
        return undefined;
      }
    },
    set(text) {
      try {
        if (text === undefined) window[area].removeItem(key);
        else window[area].setItem(key, text);
        unsaved.delete(key);
        return true;
      } catch {
        unsaved.set(key, text);
        return false;
      }
    },
    isUnsaved: () => unsaved.get(key) !== undefined,
  };
}

/** Returns, in order, the rest of each name that starts with a prefix and has a text. */
export function storedUnder(prefix: string, area: Area = "localStorage"): string[] {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(window[area])) keys.add(key);
  } catch {
    // There is only what is unsaved.
  }
  const start = keyPrefix + prefix;
  const rests = [...keys].filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  return rests.filter((rest) => stored(prefix + rest, area).get() !== undefined).sort();
}

/** The back end that the visitor picked, or "" for the best. */
export const storedDevice = stored("device");
