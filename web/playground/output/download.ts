// Saves outputs as files.
import { html } from "../dom.js";
import type { WriteRequest } from "../file-worker.js";
import { writeFile } from "../files/worker-client.js";
import type { MatrixOutput, PlotOutput } from "./protocol.js";
import { picture } from "./picture.js";

/** What makes an output's file, for each extension that it can have. */
export type Formats = Record<string, () => Blob | Promise<Blob>>;

export function matrixFormats(matrix: MatrixOutput, image: boolean): Formats {
  const file = (format: WriteRequest["format"]) => () => writeFile({ matrix, format });
  const formats = { csv: file("csv"), npy: file("npy"), mtx: file("mtx") };
  return matrix.data.length === 0 ? formats : { ...formats, png: () => encodePNG(picture(matrix, image)) };
}

/** A plot is saved as two columns for each series, with NaN below the shorter ones. */
export function plotFormats({ series }: PlotOutput): Formats {
  const csv = () => {
    const columns = series.flatMap(({ x, y }) => [x, y]);
    const [rows, cols] = [Math.max(0, ...columns.map(({ length }) => length)), columns.length];
    const data = new Float64Array(rows * cols).map((_, at) => columns[at % cols]?.[Math.floor(at / cols)] ?? NaN);
    const header = series.flatMap(({ name }) => [`${name} x`.trim(), `${name} y`.trim()]);
    return writeFile({ matrix: { type: "float64", rows, cols, members: undefined, data, header, rowNames: undefined }, format: "csv" });
  };
  return { csv };
}

async function encodePNG(canvas: HTMLCanvasElement): Promise<Blob> {
  const blob = await new Promise<Blob | null>((resolve) => {
    canvas.toBlob(resolve);
  });
  if (!blob) throw new Error("the browser cannot draw so large a picture");
  return blob;
}

/** Hands a file to the browser. A program chooses the title, so only its letters and digits reach the name. */
export function save(content: Blob, title: string, extension: string): void {
  const words = title.replace(/\.[a-z]{3,4}$/i, "").match(/[\p{L}\p{N}]+/gu) ?? ["result"];
  const href = URL.createObjectURL(content);
  html("a", { href, download: `${words.join("-").slice(0, 60)}.${extension}` }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
