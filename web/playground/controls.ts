import { byId, say } from "./dom.js";
import { formatDuration } from "./output/format.js";
import { OutputPanel } from "./output/panel.js";
import { showProfile } from "./output/profile.js";
import type { OpenedReport } from "./protocol.js";
import { Runner, type RunEvent } from "./runner.js";
import { stored } from "./storage.js";

type State = "idle" | "running" | "finished" | "failed" | "stopped";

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
      this.#abort(reason);
    },
  );
  readonly #runner: Runner = new Runner(
    (event) => {
      this.#handle(event);
    },
    (reason) => {
      this.#abort(reason);
    },
  );
  #source: Source | undefined;

  constructor() {
    const choice = stored("device");
    this.device.value = choice.get() ?? "";
    if (this.device.selectedIndex < 0) this.device.value = "";
    this.device.addEventListener("change", () => {
      choice.set(this.device.value);
      for (const id of ["device-name", "device-notice"]) say(byId(id, HTMLElement), "");
    });
    this.#stop.onclick = () => {
      this.stop();
    };
  }

  run(code: string, files: File[], source?: Source): void {
    this.clear();
    this.#source = source;
    this.#setState("running", "Starting…");
    this.#stop.disabled = false;
    this.#runner.start({ code, files, device: this.device.value, timing: this.timing.checked });
  }

  /** Ends the program. One that has finished lives until then, for its sliders and timers. */
  stop(): void {
    if (this.#stop.disabled) return;
    this.#runner.stop();
    this.#output.disableSliders();
    this.#stop.disabled = true;
    this.#setState("stopped", "Stopped");
  }

  /** Ends the program, and removes what it showed. */
  clear(): void {
    this.stop();
    this.#output.clear();
    showProfile(undefined);
    this.#setState("idle", "Ready");
  }

  #setState(state: State, text: string): void {
    document.body.dataset.state = state;
    this.#status.textContent = text;
  }

  #abort(reason: string, line?: number): void {
    this.stop();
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

  #handle(event: RunEvent): void {
    switch (event.kind) {
      case "opened":
        showDevice(event);
        this.#setState("running", "Running…");
        break;
      case "profile":
        showProfile(event);
        break;
      case "finished":
        this.#setState("finished", `Finished in ${formatDuration(event.milliseconds)}`);
        break;
      case "failure":
        this.#abort(event.message, event.line);
        break;
      default:
        this.#output.show(event);
    }
  }
}

function showDevice({ name, backend, hardware, whyNotWebGPU }: OpenedReport): void {
  say(byId("device-name", HTMLElement), name.includes(hardware) ? name : `${name} · ${hardware}`);
  let notice = "";
  if (backend === "cpu" && whyNotWebGPU) notice = `Computing on the CPU, not on WebGPU: ${whyNotWebGPU}.`;
  if (hardware === "software GPU") notice = "This GPU is emulated in software, so the CPU device is faster.";
  say(byId("device-notice", HTMLElement), notice);
}
