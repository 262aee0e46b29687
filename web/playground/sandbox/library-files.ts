import { wasmFiles, type Notice, type WasmFile } from "../protocol.js";

/** The library's wasm files, which the page sends, as the sandbox has no network. */
export class LibraryFiles {
  readonly #tell: (notice: Notice) => void;
  readonly #arrive = new Map<string, (content: ArrayBuffer) => void>();
  readonly #contents = new Map(wasmFiles.map((file) => [file, new Promise<ArrayBuffer>((resolve) => this.#arrive.set(file, resolve))]));

  constructor(tell: (notice: Notice) => void) {
    this.#tell = tell;
  }

  receive(file: WasmFile, content: ArrayBuffer): void {
    // The library would refuse it too, but the page must know not to send the same bytes again.
    if (WebAssembly.validate(content)) this.#arrive.get(file)?.(content);
    else this.#tell({ kind: "damaged", file });
  }

  /** Stands in for fetch, which the sandbox's policy refuses. */
  async fetch(resource: RequestInfo | URL): Promise<Response> {
    const file = wasmFiles.find((name) => resource instanceof URL && resource.href === new URL(name, import.meta.url).href);
    if (!file) throw new TypeError("fetch: the playground has no network: add a file to the page, and load it");
    // The page may have sent it already.
    this.#tell({ kind: "fetch", file });
    return new Response(await this.#contents.get(file));
  }
}
