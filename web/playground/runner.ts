// Runs programs, and decides which of them may share a sandbox.
import { limits } from "./output/protocol.js";
import { isReport, type Command, type DeviceChoice, type Job, type Report } from "./protocol.js";
import { firstSandbox, Sandbox } from "./sandbox.js";

/** A program, and where to run it. */
export interface RunRequest extends Job, DeviceChoice {
  /** Whether the code came with a link. */
  shared: boolean;
}

interface Run {
  request: RunRequest;
  /** Each run has its own, so that nothing late can pass for the next run's. */
  port: MessagePort;
  /** "done" once it has finished or failed. Its sliders and timers live on. */
  stage: "starting" | "running" | "done";
}

/** More than an honest worker can send while the page draws one frame. */
const maxReportsPerFrame = 2 * (limits.pending + limits.lines);
const startSeconds = 120;

/**
 * Runs one program at a time, in the last one's sandbox if it can, where the kernels
 * are compiled already. Shared code has a sandbox to itself: the worker's own checks
 * would not hold against a program that is written to defeat them.
 */
export class Runner {
  readonly #listener: (report: Report) => void;
  readonly #aborted: (reason: string) => void;
  #sandbox = firstSandbox;
  #run: Run | undefined;
  #watchdog = 0;
  /** The choice of device that last gave WebGPU, unless it has failed to since. */
  #gaveGPU: string | undefined;

  /** `aborted` is told why the runner ended a program that nobody stopped. */
  constructor(listener: (report: Report) => void, aborted: (reason: string) => void) {
    this.#listener = listener;
    this.#aborted = aborted;
  }

  /** Starts a program in place of the last. */
  start(request: RunRequest): void {
    this.end();
    const { code, files, device, timing, shared } = request;
    const { closed, used, choice } = this.#sandbox;
    if (closed || (shared && used) || choice.device !== device || choice.timing !== timing) {
      this.#sandbox.close();
      this.#sandbox = new Sandbox({ device, timing }, device === this.#gaveGPU);
    }
    const { port1: port, port2: workerPort } = new MessageChannel();
    const run: Run = { request, port, stage: "starting" };
    const inherited = this.#sandbox.used;
    this.#run = run;
    this.#listen(run);
    this.#watchdog = window.setTimeout(() => {
      this.#abort(run, `The sandbox did not start within ${startSeconds} s.`);
    }, startSeconds * 1000);
    this.#sandbox.onClose = (reason) => {
      // What an earlier program did to the sandbox is not this one's failure.
      if (this.#run === run && inherited && run.stage === "starting") this.start(request);
      else this.#abort(run, reason);
    };
    this.#sandbox.run({ code, files }, workerPort);
  }

  /** Ends the program, and keeps its sandbox if it is done and the visitor's own. */
  end(): void {
    const run = this.#run;
    if (!run) return;
    this.#run = undefined;
    clearTimeout(this.#watchdog);
    run.port.onmessage = null;
    run.port.close();
    if (run.stage === "done" && !run.request.shared && !this.#sandbox.closed) this.#sandbox.end();
    else this.#sandbox.close();
  }

  /** Ends the program and its sandbox, whatever they are doing. */
  stop(): void {
    this.#sandbox.close();
    this.end();
  }

  /** Whether the program has yet to start on a GPU that an earlier one has used, and may still keep busy. */
  get awaitsGPU(): boolean {
    return this.#run?.stage === "starting" && this.#run.request.device === this.#gaveGPU;
  }

  /** Tells the program that one of its sliders moved. */
  slide(title: string, value: number): void {
    this.#run?.port.postMessage({ kind: "slide", title, value } satisfies Command);
  }

  #abort(run: Run, reason: string): void {
    if (this.#run !== run) return;
    if (run.stage === "starting") this.#gaveGPU = undefined;
    this.stop();
    this.#aborted(reason);
  }

  #listen(run: Run): void {
    let [received, undrawn] = [0, 0];
    const acknowledge = () => {
      run.port.postMessage({ kind: "drawn", count: received } satisfies Command);
      undrawn = 0;
    };
    run.port.onmessage = ({ data: report }: MessageEvent<unknown>) => {
      received++;
      // A hidden page draws no frames, and its programs should go on.
      if (undrawn++ === 0) setTimeout(acknowledge, 16);
      if (undrawn > maxReportsPerFrame) {
        this.#abort(run, "The program was stopped: it sent more than the page can show.");
      } else if (!isReport(report) || (report.kind === "opened" && run.stage !== "starting")) {
        // Only the first word on the device comes before the program, and can be believed.
        this.#abort(run, "The program was stopped: it sent the page a malformed message.");
      } else {
        clearTimeout(this.#watchdog);
        if (report.kind === "opened") this.#gaveGPU = report.backend === "webgpu" ? run.request.device : undefined;
        if (report.kind === "finished" || report.kind === "failure") run.stage = "done";
        else if (run.stage === "starting") run.stage = "running";
        this.#listener(report);
      }
    };
  }
}
