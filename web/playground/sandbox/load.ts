// Reads the visitor's files as matrices, for programs and for previews alike.
import type { Tilemat } from "tilemat";
import type { LoadedMatrix, LoadOptions } from "./api.js";
import { loadImage } from "./load-image.js";
import { namesFromFile } from "./outputs.js";

/** Returns the file that a program names. */
export function findFile(files: readonly File[], file: string | File): File {
  const found = file instanceof Blob ? file : files.find(({ name }) => name === file);
  if (found) return found;
  const names = files.map(({ name }) => JSON.stringify(name)).join(", ");
  throw new Error(`load: there is no file ${JSON.stringify(file)}: ${names ? `the page has ${names}` : "drop it on the page first"}`);
}

/** Reads a file, and tells `note` what was inferred about it. An error names the file, as a program may load several. */
export async function loadMatrix(tm: Tilemat, file: File, options: LoadOptions, note: (text: string) => void): Promise<LoadedMatrix> {
  try {
    const { matrix, notes, header, rowNames, rowNamesHeader, columns } = file.type.startsWith("image/")
      ? { ...noNames, ...(await loadImage(tm, file, options)) }
      : await tm.io.read(file, options);
    for (const text of notes) note(text);
    // The names are the program's to change, so show keeps its own.
    namesFromFile.set(matrix, { header: header?.slice(), rowNames: rowNames?.slice(), rowNamesHeader });
    return Object.assign(matrix, { header, rowNames, rowNamesHeader, columns });
  } catch (error) {
    // The message of a DOMException cannot be set, and a Blob has no name.
    if (error instanceof Error && !(error instanceof DOMException) && file.name) {
      error.message = `load: ${file.name}: ${error.message.replace(/^io\.read: /, "")}`;
    }
    throw error;
  }
}

const noNames = { header: undefined, rowNames: undefined, rowNamesHeader: undefined, columns: undefined };
