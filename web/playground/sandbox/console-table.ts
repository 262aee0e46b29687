import { isList } from "../../src/conversion.js";
import { limits } from "../output/protocol.js";
import { textOf } from "./outputs.js";

const maxRows = 100;
const maxColumns = 50;

/** Returns the first entries of an array, a map, a set or an object, and the count of all. */
function entriesOf(value: object, most: number): { entries: [string, unknown][]; count: number } {
  if (value instanceof Set) return entriesOf([...value], most);
  if (isList(value)) {
    const items = value as unknown[];
    return { entries: Array.from(items.slice(0, most), (item, i) => [String(i), item]), count: items.length };
  }
  const all: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  return { entries: all.slice(0, most).map(([key, item]) => [textOf(key), item]), count: all.length };
}

/** Reports whether a value is a collection, rather than something that has a text of its own, as a date or a matrix does. */
export function isTabular(value: unknown): value is object {
  if (typeof value !== "object" || !value) return false;
  const { toString } = value as { toString?: unknown };
  return Symbol.iterator in value || toString === undefined || toString === Object.prototype.toString;
}

/** Returns the text of console.table: a row for each entry of `data`, and a column for each of their keys. */
export function tableText(data: object, wanted?: readonly unknown[]): string {
  const { entries, count } = entriesOf(data, maxRows);
  const rows = entries.map(([index, item]) => {
    // One more than fits, to know that some are left out.
    const fields = isTabular(item) ? entriesOf(item, wanted ? Infinity : maxColumns + 1).entries : [["Value", item] as const];
    return { index, fields: new Map(fields) };
  });
  const allNames = wanted?.map(String) ?? [...new Set(rows.flatMap(({ fields }) => [...fields.keys()]))];
  const names = allNames.slice(0, maxColumns);
  const body = rows.map(({ index, fields }) => [index, ...names.map((name) => (fields.has(name) ? textOf(fields.get(name)) : ""))]);
  const cells = [["(index)", ...names], ...body].map((row) => row.map((cell) => cell.replaceAll("\n", " ")));

  const widths = cells.reduce<number[]>((widest, row) => row.map((cell, j) => Math.max(cell.length, widest[j] ?? 0)), []);
  const lines = cells.map((row) => row.map((cell, j) => cell.padEnd(widths[j] ?? 0)).join(" │ ").trimEnd());
  lines.splice(1, 0, widths.map((width) => "─".repeat(width)).join("─┼─"));

  const roomForNotes = 100;
  while (lines.length > 3 && lines.join("\n").length > limits.characters - roomForNotes) lines.pop();
  const rowsLeftOut = count - (lines.length - 2);
  if (rowsLeftOut > 0) lines.push(`… ${rowsLeftOut} more rows`);
  if (allNames.length > maxColumns) lines.push("… and more columns");
  return lines.join("\n");
}
