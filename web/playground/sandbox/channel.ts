import { limits, wasmFiles, type Command, type Job, type Report } from "../protocol.js";

/** The worker's end of the line to the page. */
export class Channel {
  /** What the page wants run. */
  readonly job: Promise<Job>;
  /** What to call when a slider moves, by its title. */
  readonly sliders = new Map<string, (value: number) => void>();

  readonly #port: MessagePort;
  readonly #files = new Map<string, Promise<ArrayBuffer>>();
  readonly #awaitedFiles = new Map<string, (content: ArrayBuffer) => void>();
  /** What to call as each report that was posted is drawn, oldest first. */
  readonly #undrawn: (() => void)[] = [];
  #drawn = 0;
  /** The reports that wait for a read, or behind one that does. */
  #queued = 0;
  #lastQueued: Promise<unknown> = Promise.resolve();

  constructor(port: MessagePort) {
    this.#port = port;
    this.job = new Promise((start) => {
      port.onmessage = ({ data: command }: MessageEvent<Command>) => {
        if (command.kind === "run") start(command.job);
        else if (command.kind === "slide") this.sliders.get(command.title)?.(command.value);
        else if (command.kind === "file") this.#awaitedFiles.get(command.file)?.(command.content);
        else for (; this.#drawn < command.count; this.#drawn++) this.#undrawn.shift()?.();
      };
    });
  }

  /** Throws if a program makes outputs faster than the page can draw them. */
  checkRoom(): void {
    if (this.#queued + this.#undrawn.length < limits.pending) return;
    throw new RangeError(`${limits.pending} outputs are waiting to be drawn: await show and plot in a loop`);
  }

  /**
   * Sends reports in the order of the calls, and resolves when this one is drawn. If
   * it can, it sends at once, so that what comes before an endless loop still shows.
   */
  async send(report: Report | Promise<Report>): Promise<void> {
    if (this.#queued === 0 && !(report instanceof Promise)) return this.#post(report);
    this.#queued++;
    const turn = Promise.allSettled([report, this.#lastQueued]).then(([read]) => {
      this.#queued--;
      if (read.status === "rejected") throw read.reason;
      return { drawn: this.#post(read.value) };
    });
    this.#lastQueued = turn;
    const { drawn } = await turn;
    return drawn;
  }

  /** Stands in for fetch, which the sandbox's policy refuses, to give the library its wasm files. */
  async fetch(resource: RequestInfo | URL): Promise<Response> {
    const file = wasmFiles.find((name) => resource instanceof URL && resource.href === new URL(name, import.meta.url).href);
    if (!file) throw new TypeError("fetch: the playground has no network: add a file to the page, and load it");
    let content = this.#files.get(file);
    if (!content) {
      content = new Promise((resolve) => this.#awaitedFiles.set(file, resolve));
      this.#files.set(file, content);
      void this.#post({ kind: "fetch", file });
    }
    return new Response(await content);
  }

  #post(report: Report): Promise<void> {
    this.#port.postMessage(report);
    return new Promise((resolve) => this.#undrawn.push(resolve));
  }
}
