// One run of a program: provides the names of api.ts, reports to the page, and cleans up.
import type { Tilemat } from "tilemat";
import { warned } from "../../src/warnings.js";
import type { Output } from "../output/protocol.js";
import type { Job } from "../protocol.js";
import type { Playground } from "./api.js";
import type { Channel } from "./channel.js";
import { watchCompiling } from "./compiling.js";
import { createConsole } from "./console.js";
import type { Devices } from "./devices.js";
import { blameCaller, compile, failure } from "./evaluate.js";
import { findFile, loadMatrix } from "./load.js";
import { plotted, shown, sliderOutput, textOf } from "./outputs.js";
import { anyPending, track } from "./pending.js";
import { Timers } from "./timers.js";
import { reachesFurther, watchGlobals } from "./traces.js";

const millisecondsBetweenProfiles = 500;

export class Program {
  readonly #channel: Channel;
  readonly #devices: Devices;
  readonly #tm: Tilemat;
  readonly #timers = new Timers();
  readonly #listening = new AbortController();
  readonly #console = createConsole(
    (report) => {
      this.#channel.send(report);
    },
    (matrix) => void this.#emit({}, () => shown(matrix, { as: "table" })),
  );
  #leftTraces = () => false;
  #stopWatchingCompiles: (() => void) | undefined;
  #profiledAt = 0;

  constructor(channel: Channel, devices: Devices, tm: Tilemat) {
    this.#channel = channel;
    this.#devices = devices;
    this.#tm = tm;
  }

  async run({ code, files }: Job): Promise<void> {
    const { name, backend, kind, passedOver } = this.#tm.device;
    const whyNotWebGPU = passedOver.find((other) => other.name.startsWith("webgpu"))?.reason ?? "";
    this.#channel.send({ kind: "opened", name, backend, hardware: kind, whyNotWebGPU });
    try {
      const program = await compile(code, this.#timers);
      this.#install(files);
      const globalsChanged = watchGlobals(this.#tm);
      this.#leftTraces = () => reachesFurther(code) || globalsChanged();
      this.#stopWatchingCompiles = watchCompiling(
        () => this.#devices.compiling(),
        (active) => {
          this.#channel.send({ kind: "compiling", active });
        },
      );

      const start = performance.now();
      await program();
      await this.#tm.wait().catch(ignoreClosed);
      const milliseconds = performance.now() - start;
      this.#stopWatchingCompiles();
      this.#sendProfile();
      this.#channel.sendLast({ kind: "finished", milliseconds });
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Leaves the worker as the program found it, or throws if that is in doubt. */
  end(): void {
    this.#channel.close();
    this.#timers.clear();
    this.#listening.abort();
    performance.clearMarks();
    performance.clearMeasures();
    if (anyPending()) throw new Error("the program is still at work");
    if (this.#leftTraces()) throw new Error("the program may have changed the worker");
    this.#devices.end();
  }

  #install(files: File[]): void {
    Object.assign(globalThis, this.#names(files));
    Object.assign(console, this.#console);
    // The library warns of each mistake once, and a visitor should see it in every run that makes it.
    warned.clear();
    const onUncaught = (event: ErrorEvent | PromiseRejectionEvent) => {
      event.preventDefault();
      this.#fail("reason" in event ? event.reason : event.error);
    };
    for (const type of ["error", "unhandledrejection"] as const) addEventListener(type, onUncaught, { signal: this.#listening.signal });
  }

  #names(files: File[]): Playground {
    return {
      tm: this.#tm,
      open: (options) => blameCaller(track(this.#devices.openFurther(options))),
      files,
      show: (value, options = {}) => this.#emit(options, () => shown(value, options)),
      plot: (series, options = {}) => this.#emit(options, () => plotted(series, options)),
      load: (file, options = {}) => blameCaller(track(loadMatrix(this.#tm, findFile(files, file), options, this.#console.log))),
      slider: (title, range, onChange) => {
        const output = sliderOutput(title, range);
        if (typeof onChange !== "function") throw new TypeError("slider: expected a function to call with the value");
        void this.#emit(output, () => output);
        const move = latestOnly(async (value) => {
          await onChange(value);
          this.#sendProfile();
        });
        this.#channel.sliders.set(output.title, (value) => void move(value));
        return move(output.value);
      },
    };
  }

  #emit(options: { title?: string | undefined }, make: () => Output | Promise<Output>): Promise<void> {
    this.#channel.checkRoom();
    const output = make();
    const drawn = blameCaller(this.#channel.show(textOf(options.title ?? ""), output));
    // A program that is stopped has no chance to report.
    if (performance.now() - this.#profiledAt > millisecondsBetweenProfiles) this.#sendProfile();
    return drawn;
  }

  #fail(error: unknown): void {
    this.#stopWatchingCompiles?.();
    this.#sendProfile();
    this.#channel.sendLast(failure(error));
  }

  #sendProfile(): void {
    this.#profiledAt = performance.now();
    try {
      const { operations, peakBytes, waits, compilations } = this.#tm.profile();
      this.#channel.send({ kind: "profile", operations, peakBytes, waits, compilations, timed: this.#tm.device.timing });
    } catch {
      // The device is closed or lost, so the last profile stands.
    }
  }
}

/** A program may close its device. */
function ignoreClosed(error: unknown): void {
  if (Reflect.get(Object(error) as object, "code") !== "closed") throw error;
}

/** Returns a function that runs `work` once at a time, skipping the values that a later one overtakes. */
function latestOnly(work: (value: number) => Promise<void>): (value: number) => Promise<void> {
  let next: number | undefined;
  let busy = false;
  return async (value) => {
    next = value;
    if (busy) return;
    busy = true;
    try {
      while (next !== undefined) {
        const current = next;
        next = undefined;
        await work(current);
      }
    } finally {
      busy = false;
    }
  };
}
