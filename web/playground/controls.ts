import { byId, say } from "./dom.js";
import { clearMarks, markOnce } from "./marks.js";
import { formatDuration } from "./output/format.js";
import { OutputPanel } from "./output/panel.js";
import { showProfile } from "./output/profile.js";
import type { Output } from "./output/protocol.js";
import type { OpenedReport, Report } from "./protocol.js";
import { Runner, type RunRequest } from "./runner.js";
import { storedDevice } from "./storage.js";
import { UnreadOutputs } from "./unread.js";

type State = "idle" | "running" | "finished" | "failed" | "stopped";

/** A start that takes longer is explained. */
const usualStartMilliseconds = 3000;

/** The lines of the editor, for a program that came from it. */
export interface Source {
  markLine(line: number): void;
  goToLine(line: number): void;
}

/** Starts and stops programs, and shows how they are doing. */
export class RunControls {
  readonly device = byId("device", HTMLSelectElement);
  readonly timing = byId("timing", HTMLInputElement);
  readonly #status = byId("status", HTMLElement);
  readonly #stop = byId("stop", HTMLButtonElement);
  readonly #output = new OutputPanel(
    (title, value) => {
      this.#runner.slide(title, value);
    },
    (reason) => {
      this.#runner.stop();
      this.#fail(reason);
    },
  );
  readonly #runner: Runner = new Runner(
    (event) => {
      this.#handle(event);
    },
    (reason) => {
      this.#fail(reason);
    },
  );
  readonly #unread = new UnreadOutputs();
  #source: Source | undefined;
  #slowStart = 0;

  constructor() {
    this.device.value = storedDevice.get() ?? "";
    if (this.device.selectedIndex < 0) this.device.value = "";
    this.device.addEventListener("change", () => {
      storedDevice.set(this.device.value);
      for (const id of ["device-name", "device-notice"]) say(byId(id, HTMLElement), "");
    });
    this.#stop.onclick = () => {
      this.stop();
    };
  }

  run(program: Pick<RunRequest, "code" | "files" | "shared">, source?: Source): void {
    this.clear();
    markOnce("run-started");
    this.#source = source;
    this.#setState("running", "Starting…");
    this.#stop.disabled = false;
    this.#runner.start({ ...program, device: this.device.value, timing: this.timing.checked });
    this.#slowStart = window.setTimeout(() => {
      if (this.#runner.awaitsGPU) this.#setState("running", "Waiting for the GPU…");
    }, usualStartMilliseconds);
  }

  /** Ends the program and its worker. One that has finished lives until then, for its sliders and timers. */
  stop(): void {
    if (this.#stop.disabled) return;
    this.#runner.stop();
    this.#end();
    this.#setState("stopped", "Stopped");
  }

  /** Ends the program, and removes what it showed. */
  clear(): void {
    this.#end();
    clearMarks();
    this.#output.clear();
    showProfile(undefined);
    this.#setState("idle", "Ready");
  }

  #end(): void {
    clearTimeout(this.#slowStart);
    this.#runner.end();
    this.#unread.abandon();
    this.#output.disableSliders();
    this.#stop.disabled = true;
  }

  #setState(state: State, text: string): void {
    document.body.dataset.state = state;
    this.#status.textContent = text;
  }

  #fail(reason: string, line?: number): void {
    this.#end();
    this.#setState("failed", "Failed");
    const source = this.#source;
    if (line === undefined || !source) {
      this.#output.showError(reason);
      return;
    }
    source.markLine(line);
    const go = () => {
      source.goToLine(line);
    };
    this.#output.showError(reason, { line, go });
  }

  #handle(event: Report): void {
    switch (event.kind) {
      case "opened":
        showDevice(event);
        this.#setState("running", "Running…");
        markOnce("device-ready");
        break;
      case "compiling":
        this.#setState("running", event.active ? "Compiling…" : "Running…");
        break;
      case "profile":
        showProfile(event);
        break;
      case "finished":
        this.#setState("finished", `Finished in ${formatDuration(event.milliseconds)}`);
        markOnce("run-finished");
        break;
      case "failure":
        this.#fail(event.message, event.line);
        break;
      case "clear":
        for (const log of document.querySelectorAll("#output > .log")) log.remove();
        break;
      case "reading":
        this.#unread.reserve(event.title);
        break;
      case "read":
        this.#show(event.output, this.#unread.take());
        break;
      default:
        this.#show(event);
    }
  }

  #show(output: Output | undefined, place?: Element): void {
    if (!output) {
      place?.remove();
      return;
    }
    this.#output.show(output, place);
    if (output.kind !== "slider") markOnce("first-output");
  }
}

function showDevice({ name, backend, hardware, whyNotWebGPU }: OpenedReport): void {
  say(byId("device-name", HTMLElement), name.includes(hardware) ? name : `${name} · ${hardware}`);
  let notice = "";
  if (backend === "cpu" && whyNotWebGPU) notice = `Computing on the CPU, not on WebGPU: ${whyNotWebGPU}.`;
  if (hardware === "software GPU") notice = "This GPU is emulated in software, so the CPU device is faster.";
  say(byId("device-notice", HTMLElement), notice);
}
