// Writes the line of code that loads a file.
import type { LoadOptions } from "../sandbox/api.js";

/** Returns the call of load for a file. As JSON, a name is a string whatever it holds. */
export function loadCall(fileName: string, options: LoadOptions): string {
  const literal = (value: unknown): string => (Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value));
  const fields = Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [`${name}: ${literal(value)}`]));
  return `load(${literal(fileName)}${fields.length > 0 ? `, { ${fields.join(", ")} }` : ""})`;
}

/** Returns a line that loads a file into a variable whose name appears nowhere in `code`. */
export function loadLine(fileName: string, options: LoadOptions, code: string): string {
  const taken = new Set(code.match(/[\p{ID_Continue}$]+/gu));
  const base = variableFor(fileName);
  let name = base;
  for (let n = 2; taken.has(name); n++) name = `${base}${n}`;
  return `const ${name} = await ${loadCall(fileName, options)};\n`;
}

/** Returns salesDeData for sales-de.csv. The ending keeps it from being a keyword or one of the playground's names. */
function variableFor(fileName: string): string {
  const stem = fileName.replace(/\.\w+(\.gz|\.bz2)?$/i, "").replace(/^\P{ID_Start}+/u, "");
  const [first = "file", ...others] = (stem.match(/\p{ID_Continue}+/gu) ?? []).slice(0, 3);
  return [first, ...others.map((word) => word.replace(/^[a-z]/, (initial) => initial.toUpperCase())), "Data"].join("");
}
