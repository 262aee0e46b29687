// The page's end of the sandbox: see sandbox/frame.ts for what confines a program.
//
// This module is a script of its own, which runs before the editor has loaded, so
// that the library and the device get ready meanwhile.
import { discardDownload, download } from "./downloads.js";
import { isNotice, workerScript, type DeviceChoice, type Job, type Order, type WasmFile } from "./protocol.js";
import { readyFrame, startWorker, stopWorker } from "./sandbox-frame.js";
import { storedDevice } from "./storage.js";

/** How long a program has to let go of its worker. One that takes longer is in a loop. */
const endMilliseconds = 2000;

// The rest of the page must share this script's downloads, and not bundle its own.
export { discardDownload, download };

function pathOf(file: string): string {
  return file === workerScript ? file : `tilemat/${file}`;
}

/** A worker with an open device, which runs programs in turn. The frame holds one, so close the last before making another. */
export class Sandbox {
  readonly choice: DeviceChoice;
  /** Whether it has been given a program. */
  used = false;
  closed = false;
  /** Is told why the sandbox has closed itself. */
  onClose: ((reason: string) => void) | undefined;
  readonly #port: MessagePort;
  readonly #served = new Set<string>();
  #endTimer: number | undefined;
  /** The order that waits for the last program to end. */
  #next: { job: Job; port: MessagePort } | undefined;

  constructor(choice: DeviceChoice, hadGPU = false) {
    this.choice = choice;
    const { port1, port2: workerPort } = new MessageChannel();
    this.#port = port1;
    this.#port.onmessage = ({ data }: MessageEvent<unknown>) => {
      this.#receive(data);
    };
    this.#send({ kind: "open", choice, hadGPU });
    void this.#serve("tilemat.wasm");
    void this.#start(workerPort);
  }

  /** Runs a program, which reports on `port`. The last must have been told to end. */
  run(job: Job, port: MessagePort): void {
    this.used = true;
    if (this.#endTimer === undefined) this.#send({ kind: "run", job, port }, [port]);
    else this.#next = { job, port };
  }

  /** Ends the program and keeps the device. If the worker cannot do that, the sandbox closes. */
  end(): void {
    this.#send({ kind: "end" });
    this.#endTimer = window.setTimeout(() => {
      this.#fail("The sandbox does not answer.");
    }, endMilliseconds);
  }

  /** Ends the worker, whatever it is doing. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    clearTimeout(this.#endTimer);
    this.#port.onmessage = null;
    this.#port.close();
    stopWorker();
  }

  async #start(workerPort: MessagePort): Promise<void> {
    const [script] = await Promise.all([
      download(workerScript).catch(this.#failedToLoad(workerScript)),
      readyFrame().catch(this.#failedToLoad("sandbox.html")),
    ]);
    if (script && !this.closed) startWorker(new TextDecoder().decode(script), workerPort);
  }

  #failedToLoad(file: string): (error: unknown) => undefined {
    return (error) => {
      this.#fail(`${file} cannot be loaded: ${(error as Error).message}. Press Run to try again.`);
    };
  }

  #send(order: Order, transfer: Transferable[] = []): void {
    this.#port.postMessage(order, transfer);
  }

  #fail(reason: string): void {
    if (this.closed) return;
    this.close();
    this.onClose?.(reason);
  }

  #receive(notice: unknown): void {
    if (!isNotice(notice) || (notice.kind === "ended" && this.#endTimer === undefined)) {
      this.#fail("The program was stopped: it sent the page a malformed message.");
    } else if (notice.kind === "fetch") {
      void this.#serve(notice.file);
    } else if (notice.kind === "damaged") {
      discardDownload(pathOf(notice.file));
      this.#failedToLoad(notice.file)(new Error("it arrived damaged"));
    } else if (notice.kind === "unusable") {
      this.#fail(notice.reason);
    } else {
      clearTimeout(this.#endTimer);
      this.#endTimer = undefined;
      if (this.#next) this.run(this.#next.job, this.#next.port);
      this.#next = undefined;
    }
  }

  async #serve(file: WasmFile): Promise<void> {
    if (this.#served.has(file)) return;
    this.#served.add(file);
    const content = (await download(pathOf(file)).catch(this.#failedToLoad(file)))?.slice(0);
    if (content) this.#send({ kind: "file", file, content }, [content]);
  }
}

/** The sandbox that starts with the page, on the device that the visitor last chose. */
export const firstSandbox = new Sandbox({ device: storedDevice.get() ?? "", timing: false });

// The first request for an adapter loads the GPU's driver, which need not wait for the library's download.
if (firstSandbox.choice.device !== "cpu" && "gpu" in navigator) {
  navigator.gpu.requestAdapter({ powerPreference: "high-performance" }).catch(() => undefined);
}
