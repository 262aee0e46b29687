// Reads and writes files for the page, away from its thread. No program runs here.
import { open, type FileFormat, type Tilemat } from "tilemat";
import { readPreview } from "./files/read-preview.js";
import type { MatrixOutput } from "./output/protocol.js";

/** The first message: the library's files, which the page has downloaded. The worker answers whether they are sound. */
export type Library<File = ArrayBuffer> = [main: File, io: File];

export interface WriteRequest {
  matrix: Pick<MatrixOutput, "type" | "rows" | "cols" | "members" | "data" | "header" | "rowNames" | "rowNamesHeader">;
  format: FileFormat;
}

async function write(tm: Tilemat, { matrix, format }: WriteRequest): Promise<Blob> {
  const { type, rows, cols, members, data, header, rowNames, rowNamesHeader } = matrix;
  const stacked = tm.fromData(rows, cols, data, { type });
  // The other formats hold no batch, so they get the members one below another.
  const content = members && format === "npy" ? stacked.batched(members) : stacked;
  return new Blob([await tm.io.write(content, format, format === "csv" ? { header, rowNames, rowNamesHeader } : {})]);
}

const tasks = { write, preview: readPreview, memberNames: (tm: Tilemat, file: File) => tm.io.memberNames(file) };

/** What the worker can do, by name. */
export type Tasks = typeof tasks;

/** Each later message. The answer goes to the port that comes with it, and the page sends no other until then. */
export interface Order {
  task: keyof Tasks;
  request: unknown;
}

export type Answer<Result> = { result: Result } | { error: string };

/** Whether the library has been given the module for files. */
let hasIO = false;

async function perform([main, io]: Library<WebAssembly.Module>, { task, request }: Order): Promise<Answer<unknown>> {
  let tm: Tilemat | undefined;
  try {
    tm = await open({ device: "cpu", wasm: main });
    // The library keeps the module of its first call, so that no task has to name it.
    if (!hasIO) await tm.io.write(tm.zeros(0, 0), "npy", { wasm: io });
    hasIO = true;
    return { result: await tasks[task](tm, request as never) };
  } catch (error) {
    return { error: (error as Error).message };
  } finally {
    // With its last device the library lets go of its memory, which would never shrink.
    tm?.close();
  }
}

function serve(library: Library<WebAssembly.Module>): void {
  onmessage = async ({ data: order, ports: [port] }: MessageEvent<Order>) => {
    port?.postMessage(await perform(library, order));
  };
}

onmessage = async ({ data: [main, io] }: MessageEvent<Library>) => {
  const library = await Promise.all([WebAssembly.compile(main), WebAssembly.compile(io)]).catch(() => undefined);
  if (library) serve(library);
  postMessage(library !== undefined);
};
