// Writes one matrix as a file, away from the page's thread. No program runs here.
import { open, type FileFormat } from "tilemat";
import type { MatrixOutput } from "./output/protocol.js";

/** What to write. The answer is the file's bytes, or the text of an error. */
export interface ExportRequest {
  matrix: Pick<MatrixOutput, "type" | "rows" | "cols" | "data" | "header" | "rowNames">;
  format: FileFormat;
}

async function write({ matrix: { type, rows, cols, data, header, rowNames }, format }: ExportRequest): Promise<Uint8Array> {
  const tm = await open({ device: "cpu" });
  return tm.io.write(tm.fromData(rows, cols, data, { type }), format, format === "csv" ? { header, rowNames } : {});
}

onmessage = async ({ data: request }: MessageEvent<ExportRequest>) => {
  postMessage(await write(request).catch(String));
};
