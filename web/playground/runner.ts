// Runs programs in the sandbox: see sandbox/frame.ts for what confines them.
import { html } from "./dom.js";
import { isReport, limits, type Command, type Job, type Report } from "./protocol.js";

/** A report that the page shows. */
export type RunEvent = Exclude<Report, { kind: "fetch" }>;

/** More than an honest worker can send while the page draws one frame. */
const maxReportsPerFrame = 2 * (limits.pending + limits.lines);
const startSeconds = 120;

const downloads = new Map<string, Promise<Blob>>();

/** Fetches a file of the site once, unless that fails. */
function download(path: string): Promise<Blob> {
  let content = downloads.get(path);
  if (!content) {
    content = fetch(path).then((response) => {
      if (!response.ok) throw new Error(`the server answered ${response.status} for ${path}`);
      return response.blob();
    });
    content.catch(() => downloads.delete(path));
    downloads.set(path, content);
  }
  return content;
}

/** Runs one program at a time, each in a new worker, so that none can leave anything for the next. */
export class Runner {
  readonly #frame = html("iframe", { hidden: true, title: "Sandbox", src: "sandbox.html" });
  readonly #loaded = new Promise((resolve) => (this.#frame.onload = resolve));
  readonly #listener: (event: RunEvent) => void;
  readonly #aborted: (reason: string) => void;
  #port: MessagePort | undefined;
  #watchdog = 0;

  /** `aborted` is told why the runner ended a program that nobody stopped. */
  constructor(listener: (event: RunEvent) => void, aborted: (reason: string) => void) {
    this.#listener = listener;
    this.#aborted = aborted;
    this.#frame.sandbox.add("allow-scripts");
    document.body.append(this.#frame);
  }

  /** Starts a program in place of the last. */
  start(job: Job): void {
    this.stop();
    const { port1: port, port2: workerPort } = new MessageChannel();
    this.#port = port;
    this.#listen(port);
    port.postMessage({ kind: "run", job } satisfies Command);
    this.#watchdog = window.setTimeout(() => {
      this.#abort(port, `The sandbox did not start within ${startSeconds} s.`);
    }, startSeconds * 1000);
    Promise.all([download("sandbox-worker.js").then((script) => script.text()), this.#loaded]).then(
      ([script]) => {
        // An opaque origin has no name to address it by.
        if (this.#port === port) this.#frame.contentWindow?.postMessage(script, "*", [workerPort]);
      },
      (error: unknown) => {
        this.#abort(port, `The sandbox cannot be loaded: ${String(error)}`);
      },
    );
  }

  /** Ends the program, whatever it is doing. */
  stop(): void {
    if (!this.#port) return;
    clearTimeout(this.#watchdog);
    this.#port.onmessage = null;
    this.#port.close();
    this.#port = undefined;
    this.#frame.contentWindow?.postMessage("", "*");
  }

  /** Tells the program that one of its sliders moved. */
  slide(title: string, value: number): void {
    this.#port?.postMessage({ kind: "slide", title, value } satisfies Command);
  }

  #abort(port: MessagePort, reason: string): void {
    if (this.#port !== port) return;
    this.stop();
    this.#aborted(reason);
  }

  #listen(port: MessagePort): void {
    let [received, undrawn] = [0, 0];
    const served = new Set<string>();
    // Only the first word on the device comes before the program, and can be believed.
    let opened = false;
    const acknowledge = () => {
      port.postMessage({ kind: "drawn", count: received } satisfies Command);
      undrawn = 0;
    };
    port.onmessage = ({ data: report }: MessageEvent<unknown>) => {
      received++;
      // A hidden page draws no frames, and its programs should go on.
      if (undrawn++ === 0) setTimeout(acknowledge, 16);
      if (undrawn > maxReportsPerFrame) {
        this.#abort(port, "The program was stopped: it sent more than the page can show.");
      } else if (!isReport(report) || (report.kind === "opened" && opened)) {
        this.#abort(port, "The program was stopped: it sent the page a malformed message.");
      } else if (report.kind === "fetch") {
        if (!served.has(report.file)) void this.#serve(port, report.file);
        served.add(report.file);
      } else {
        clearTimeout(this.#watchdog);
        opened = true;
        this.#listener(report);
      }
    };
  }

  async #serve(port: MessagePort, file: string): Promise<void> {
    try {
      const content = await (await download(`tilemat/${file}`)).arrayBuffer();
      port.postMessage({ kind: "file", file, content } satisfies Command, [content]);
    } catch (error) {
      this.#abort(port, `The library cannot be loaded: ${String(error)}`);
    }
  }
}
