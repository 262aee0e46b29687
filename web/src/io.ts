import { bytesOf, viewAs } from "./elements.js";
import { TilematError, badArgument, messageOf, type ErrorCode } from "./errors.js";
import { compileLater, isolatedGo } from "./load.js";
import { Matrix } from "./matrix.js";
import { checkOptions, flag, text, whole, type Rule } from "./options.js";
import type { SolverType } from "./solving.js";
import { SparseMatrix } from "./sparse-matrix.js";
import type { Tilemat } from "./tilemat.js";
import type { ElementType, WaitOptions, WasmSource } from "./types.js";
import { cannotStart } from "./wasm-file.js";

type PlainFormat = "npy" | "npz" | "mtx" | "csv" | "tsv" | "txt";

/** A file format, named by its extension; "txt" is delimited by spaces. */
export type FileFormat = PlainFormat | `${PlainFormat}.gz`;

interface ModuleOptions extends WaitOptions {
  /** Where tilemat-io.wasm is, if not beside the package's script. It is loaded once, by the first call. */
  wasm?: WasmSource | undefined;
}

/** Options of {@link IO.read}. What is not given is inferred. */
export interface ReadOptions<T extends ElementType = ElementType> extends ModuleOptions {
  /** Rounds to this type. By default no value changes: an array keeps its type, and text is float64. */
  type?: T | undefined;
  /** The size of the largest matrix that is read: by default 1 GiB. */
  maxBytes?: number | undefined;
  /** The array to read from an .npz archive that has several. */
  member?: string | undefined;
  /** What separates cells: a name, or one character. */
  delimiter?: "comma" | "semicolon" | "tab" | "space" | "pipe" | (string & {}) | undefined;
  /** The decimal mark. */
  decimal?: "point" | "comma" | undefined;
  /** How many rows at the top are headings, which may be 0. The first names the columns. */
  header?: number | undefined;
  /** Says that the first column holds names, or that none does. */
  rowNames?: boolean | undefined;
  /** How many lines to pass over at the top. */
  skip?: number | undefined;
  /** How many lines to pass over at the end, not counting blank ones. */
  skipFooter?: number | undefined;
  /** The columns to read, by name or by number from 1, as in messages: `"2-4,price"` or `["price", 2]`. A string in an array is always a name. */
  columns?: string | readonly (string | number)[] | undefined;
  /**
   * Replaces each of these columns with a column of 0 and 1 for each of its values, in sorted order.
   * `true` stands for each text column that has up to 100 different cells.
   */
  oneHot?: boolean | string | readonly (string | number)[] | undefined;
  /** Keeps the cells of the text columns, in the result's `columns`. */
  keepText?: boolean | undefined;
  /** Further cells that mean NaN. */
  missing?: readonly string[] | undefined;
  /** What starts a comment line, in place of #, % and //, or "none". */
  comment?: string | undefined;
  /** Reads rows and outer columns of empty cells as NaN, rather than leaving them out. */
  keepEmpty?: boolean | undefined;
}

/** What became of a column of delimited text. */
export interface FileColumn {
  /** Its name in the header, if it has one. */
  name: string | undefined;
  /** "numbers" and "oneHot" are in the matrix. "omitted" is padding, or what the option `columns` did not choose. */
  role: "numbers" | "oneHot" | "rowNames" | "text" | "omitted";
  /** Under `keepText`, a cell for each row of a "text" or "oneHot" column. */
  cells: string[] | undefined;
}

/** What a file holds. */
export interface ReadResult<T extends ElementType = ElementType> {
  /** A batch, if the file has an array of three dimensions. */
  matrix: Matrix<T>;
  /** A name for each column, if the file has them. */
  header: string[] | undefined;
  /** A name for each row, if the file has them. */
  rowNames: string[] | undefined;
  /** The name of the column of row names, if it has one. */
  rowNamesHeader: string | undefined;
  /** Every column of delimited text, in the file's order, whether or not it is in the matrix. */
  columns: FileColumn[] | undefined;
  /** What was inferred or left out, for people to read. Like the names, they quote the file: show them as text. */
  notes: string[];
}

/** What a file holds, as a sparse matrix. */
export interface SparseReadResult<T extends SolverType = SolverType> extends Omit<ReadResult, "matrix"> {
  matrix: SparseMatrix<T>;
}

/** Options of {@link IO.write}. */
export interface WriteOptions extends ModuleOptions {
  /** The columns' names, for delimited text. */
  header?: readonly string[] | undefined;
  /** The rows' names, for delimited text. */
  rowNames?: readonly string[] | undefined;
  /** The name of the column of row names. It is left out if a row name could pass for a value, since an empty one marks the column as names. */
  rowNamesHeader?: string | undefined;
  /** The array's name in an .npz archive: by default "arr_0". */
  member?: string | undefined;
}

/** Reads and writes matrix files. Parsing holds the thread, so large files are best read in a worker. */
export class IO {
  /** @internal */
  private readonly tm: Tilemat;

  /** @internal */
  constructor(tm: Tilemat) {
    this.tm = tm;
  }

  /** Reads .npy, .npz, Matrix Market or delimited text, also under gzip or bzip2, finding the format from the content. */
  async read<T extends ElementType = ElementType>(
    file: Blob | ArrayBuffer | ArrayBufferView,
    options: ReadOptions<T> = {},
  ): Promise<ReadResult<T>> {
    const { bytes, type, count, rows, cols, ...labels } = await parse("io.read", file, options);
    const tm = this.tm;
    const data = viewAs(type, bytes.buffer);
    const matrix = (
      count === undefined
        ? tm.fromData(rows, cols, data, { type })
        : tm.scope(() => tm.fromData(count, rows * cols, data, { type }).rowsAsMembers(rows, cols))
    ) as Matrix<T>;
    return { matrix, ...labelsOf(labels) };
  }

  /**
   * Reads a file into a sparse matrix. Matrix Market coordinates take time and memory in proportion to
   * the entries, rows and columns. Any other file gives its elements that are not 0. Integers become float64.
   */
  async readSparse<T extends SolverType = SolverType>(
    file: Blob | ArrayBuffer | ArrayBufferView,
    options: ReadOptions<T> = {},
  ): Promise<SparseReadResult<T>> {
    const { bytes, type, rows, cols, i, j, ...labels } = await parse("io.readSparse", file, options);
    const indices = [new Int32Array(i.buffer), new Int32Array(j.buffer)] as const;
    const matrix = this.tm.sparse.fromTriplets(rows, cols, ...indices, viewAs(type, bytes.buffer), { type: options.type ?? (type as T) });
    return { matrix, ...labelsOf(labels) };
  }

  /** Returns the names of the arrays in an .npz archive, for the option `member`. Any other file has none. */
  async memberNames(file: Blob | ArrayBuffer | ArrayBufferView, options: ModuleOptions = {}): Promise<string[]> {
    checkOptions("io.memberNames", options, {}, moduleOptions);
    const request = { operation: "memberNames", bytes: await contentOf("io.memberNames", file) };
    return (await serve<{ names?: string[] }>("io.memberNames", options, request)).names ?? [];
  }

  /** Waits for the matrix and returns the content of a file that reads back the same. Only npy and npz hold a batch. */
  async write(matrix: Matrix, format: FileFormat, options: WriteOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    if (!(matrix instanceof Matrix)) throw badArgument("io.write", "a matrix", matrix);
    if (typeof format !== "string") throw badArgument("io.write", 'a format, such as "npy" or "csv"', format);
    const checked = checkOptions("io.write", options, writeRules, moduleOptions);
    const { type, rows, cols } = matrix;
    const count = matrix.isBatch() ? matrix.count : undefined;
    const request = { operation: "write", bytes: bytesOf(await matrix.data({ signal: options.signal })), type, count, rows, cols, format, options: checked };
    return serialize("io.write", options, request);
  }

  /** Waits for a sparse matrix and returns the content of a Matrix Market file of its coordinates. */
  async writeSparse(matrix: SparseMatrix, format: "mtx" | "mtx.gz" = "mtx", options: ModuleOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    if (!(matrix instanceof SparseMatrix)) throw badArgument("io.writeSparse", "a sparse matrix", matrix);
    if (typeof format !== "string") throw badArgument("io.writeSparse", '"mtx" or "mtx.gz"', format);
    const checked = checkOptions("io.writeSparse", options, {}, moduleOptions);
    const { type, rows, cols } = matrix;
    const { i, j, values } = await matrix.triplets({ signal: options.signal });
    const request = { operation: "write", bytes: bytesOf(values), i: bytesOf(i), j: bytesOf(j), type, rows, cols, format, options: checked };
    return serialize("io.writeSparse", options, request);
  }
}

async function parse(operation: "io.read" | "io.readSparse", file: unknown, options: ReadOptions): Promise<Parsed> {
  const checked = checkOptions(operation, options, readRules, moduleOptions);
  const { name } = Object(file) as { name?: unknown };
  return serve<Parsed>(operation, options, {
    operation: "read",
    sparse: operation === "io.readSparse",
    bytes: await contentOf(operation, file),
    name: typeof name === "string" ? name : "",
    options: checked,
  });
}

async function serialize(operation: string, options: ModuleOptions, request: object): Promise<Uint8Array<ArrayBuffer>> {
  const { chunks } = await serve<{ chunks: Uint8Array<ArrayBuffer>[] }>(operation, options, request);
  const file = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let filled = 0;
  for (const chunk of chunks) {
    file.set(chunk, filled);
    filled += chunk.length;
  }
  return file;
}

interface Labels extends Partial<Omit<ReadResult, "matrix" | "columns">> {
  roles?: string;
  names?: string[];
  cells?: string[][];
}

function labelsOf({ header, rowNames, rowNamesHeader, notes = [], roles, names, cells }: Labels): Omit<ReadResult, "matrix"> {
  const columns = roles?.split(" ").map((role, j) => ({ name: names?.[j], role: role as FileColumn["role"], cells: cells?.[j] }));
  return { header, rowNames, rowNamesHeader, columns, notes };
}

interface Parsed extends Labels {
  bytes: Uint8Array<ArrayBuffer>;
  type: ElementType;
  count?: number;
  rows: number;
  cols: number;
  /** The indices of a sparse matrix's entries. */
  i: Uint8Array<ArrayBuffer>;
  j: Uint8Array<ArrayBuffer>;
}

async function contentOf(operation: string, file: unknown): Promise<Uint8Array> {
  if (ArrayBuffer.isView(file)) return bytesOf(file);
  // Unlike instanceof, these tests also know the objects of other frames.
  if (Object.prototype.toString.call(file) === "[object ArrayBuffer]") return new Uint8Array(file as ArrayBuffer);
  if ("arrayBuffer" in Object(file)) return new Uint8Array(await (file as Blob).arrayBuffer());
  if (!(file instanceof Blob)) throw badArgument(operation, "a Blob or bytes (for text, pass new Blob([text]))", file);
  // The Blob of Jest's jsdom has no arrayBuffer().
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      resolve(new Uint8Array(reader.result as ArrayBuffer));
    };
    reader.onerror = () => {
      reject(reader.error ?? new Error("the Blob cannot be read"));
    };
    reader.readAsArrayBuffer(file);
  });
}

const moduleOptions: (keyof ModuleOptions)[] = ["signal", "wasm"];

const texts: Rule = ["an array of strings", (value) => Array.isArray(value) && Array.from(value).every(text[1])];

const isColumn = (item: unknown) => text[1](item) || (whole[1](item) && item !== 0);
const columnList: Rule = [
  "a string, or an array of names and numbers from 1",
  (value) => text[1](value) || (Array.isArray(value) && value.length > 0 && Array.from(value).every(isColumn)),
];

type Rules<Options> = Record<Exclude<keyof Options, keyof ModuleOptions>, Rule>;

const readRules: Rules<ReadOptions> = {
  type: text,
  maxBytes: whole,
  member: text,
  delimiter: text,
  decimal: text,
  header: whole,
  rowNames: flag,
  skip: whole,
  skipFooter: whole,
  columns: columnList,
  oneHot: [`true, ${columnList[0]}`, (value) => flag[1](value) || columnList[1](value) || (Array.isArray(value) && value.length === 0)],
  keepText: flag,
  missing: texts,
  comment: text,
  keepEmpty: flag,
};
const writeRules: Rules<WriteOptions> = { header: texts, rowNames: texts, rowNamesHeader: text, member: text };

let compiled: WebAssembly.Module | undefined;

/** Has a new instance of wasm/matio serve one request: see that package for their forms. */
async function serve<Response extends object>(operation: string, options: ModuleOptions, request: object): Promise<Response> {
  // Bundlers recognise this very expression, and copy the file.
  compiled ??= await compileLater(operation, "tilemat-io.wasm", options.wasm, () => new URL("./tilemat-io.wasm", import.meta.url));
  const module = compiled;
  options.signal?.throwIfAborted();
  const response = await new Promise<Response | { code: ErrorCode; message: string }>((respond, reject) => {
    const fail = (cause: unknown) => {
      respond({ code: "internal", message: `tilemat-io.wasm stopped, perhaps for lack of memory: ${messageOf(cause)}` });
    };
    const go = isolatedGo({ tilematIO: { ...request, respond } });
    go.exit = (status) => {
      fail(`status ${status}`);
    };
    WebAssembly.instantiate(module, go.importObject)
      .catch((cause: unknown) => cannotStart(operation, "tilemat-io.wasm", cause))
      .then((instance) => go.run(instance).catch(fail))
      .catch(reject);
  });
  options.signal?.throwIfAborted();
  if ("code" in response) throw new TilematError(response.code, `${operation}: ${response.message}`);
  return response;
}
