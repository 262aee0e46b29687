// The part of a preview that runs in file-worker.ts. It reads with the code of load, so it shows what a program gets.
import type { FileColumn, Tilemat } from "tilemat";
import { limits, type MatrixOutput } from "../output/protocol.js";
import type { LoadedMatrix, LoadOptions } from "../sandbox/api.js";
import { loadMatrix } from "../sandbox/load.js";
import { shown } from "../sandbox/outputs.js";

/** A column of a file that the visitor can pick, or that holds the row names. */
export interface ColumnChoice {
  label: string;
  /** What stands for it in the options: its name, or its number from 1 where a name would be in doubt. */
  key: string | number;
  holds: "numbers" | "text" | "rowNames";
  chosen: boolean;
}

export interface Preview {
  output: MatrixOutput;
  notes: string[];
  columns: ColumnChoice[];
}

/** The columns of a wider file are chosen by typing. */
const maxChoices = 200;

/** The longest side at which the four channels of a square picture can be shown. */
const maxShownSide = Math.sqrt(limits.elements / 4);

export async function readPreview(tm: Tilemat, { file, options }: { file: File; options: LoadOptions }): Promise<Preview> {
  const isImage = file.type.startsWith("image/");
  const isCapped = isImage && (options.maxSide ?? Infinity) > maxShownSide;
  const notes: string[] = [];
  const matrix = await loadMatrix(tm, file, isCapped ? { ...options, maxSide: maxShownSide } : options, (note) => notes.push(note));
  if (isCapped && notes.length > 0) notes.push("that is for this preview only: load gives the size that you chose");

  const { corner, note, ...names } = cornerOf(matrix);
  const output = (await shown(corner, { title: file.name, as: isImage ? "image" : "table", ...names })) as MatrixOutput;
  return { output, notes: [...(note ? [note] : []), ...notes], columns: await columnChoices(tm, file, options, matrix.columns ?? []) };
}

/** Returns as much of a matrix as can be shown. */
function cornerOf(matrix: LoadedMatrix) {
  const [allRows, allCols] = [matrix.count * matrix.rows, matrix.cols];
  if (Math.max(allRows * allCols, allRows, allCols) <= limits.elements) return { corner: matrix, note: undefined };
  const cols = Math.min(allCols, 1000);
  const rows = Math.min(allRows, 1000);
  return {
    corner: matrix.stacked().block(0, 0, rows, cols),
    header: matrix.header?.slice(0, cols),
    rowNames: matrix.rowNames?.slice(0, rows),
    note: `this preview and its downloads hold only the first ${rows}×${cols} of ${allRows}×${allCols} values; load gives them all`,
  };
}

async function columnChoices(tm: Tilemat, file: File, options: LoadOptions, read: FileColumn[]): Promise<ColumnChoice[]> {
  if (read.length > maxChoices) return [];
  // Only a reading of all the columns tells what those hold that are left out. It fails if one of them is bad.
  const isNarrowed = options.columns !== undefined;
  const all = isNarrowed ? (await tm.io.read(file, { ...options, columns: undefined }).catch(() => undefined))?.columns : read;
  return read.flatMap(({ name, role }, j): ColumnChoice[] => {
    const known = role === "omitted" ? (all?.[j]?.role ?? "numbers") : role;
    if (known === "omitted") return [];
    const key = name && read.filter((other) => other.name === name).length === 1 ? name : j + 1;
    const label = key === name ? name : [name, `column ${key}`].filter(Boolean).join(", ");
    return [{ label, key, holds: known === "oneHot" ? "text" : known, chosen: role !== "omitted" && role !== "text" }];
  });
}
