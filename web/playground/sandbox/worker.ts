// Runs one program: opens the device, provides the names of api.ts, and reports to the page.
import { open, type Tilemat } from "tilemat";
import { limits, type Output } from "../protocol.js";
import type { Playground } from "./api.js";
import { Channel } from "./channel.js";
import { blameCaller, compile, failure, traceAsyncCalls } from "./evaluate.js";
import { findFile, loadMatrix } from "./load.js";
import { plotted, shown, sliderOutput, textOf } from "./outputs.js";

const millisecondsBetweenProfiles = 500;

class Program {
  readonly #channel: Channel;
  readonly #tm: Tilemat;
  #lines = 0;
  #profiledAt = 0;

  constructor(channel: Channel, tm: Tilemat) {
    this.#channel = channel;
    this.#tm = tm;
  }

  async run(code: string, files: File[]): Promise<void> {
    const program = await compile(code);
    Object.assign(globalThis, this.#names(files));
    for (const level of ["log", "info", "warn", "error", "debug"] as const) console[level] = this.#log;
    addEventListener("error", (event) => {
      event.preventDefault();
      this.#fail(event.error);
    });
    addEventListener("unhandledrejection", (event) => {
      event.preventDefault();
      this.#fail(event.reason);
    });

    const start = performance.now();
    try {
      await program();
      await this.#tm.wait().catch(ignoreClosed);
      const milliseconds = performance.now() - start;
      this.#sendProfile();
      void this.#channel.send({ kind: "finished", milliseconds });
    } catch (error) {
      this.#fail(error);
    }
  }

  #names(files: File[]): Playground {
    return {
      tm: this.#tm,
      open,
      files,
      show: (value, options = {}) => this.#emit(() => shown(value, options)),
      plot: (series, options = {}) => this.#emit(() => plotted(series, options)),
      load: (file, options = {}) => blameCaller(loadMatrix(this.#tm, findFile(files, file), options, this.#log)),
      slider: (title, range, onChange) => {
        const output = sliderOutput(title, range);
        if (typeof onChange !== "function") throw new TypeError("slider: expected a function to call with the value");
        void this.#emit(() => output);
        const move = latestOnly(async (value) => {
          await onChange(value);
          this.#sendProfile();
        });
        this.#channel.sliders.set(output.title, (value) => void move(value));
        return move(output.value);
      },
    };
  }

  #emit(make: () => Output | Promise<Output>): Promise<void> {
    this.#channel.checkRoom();
    const drawn = blameCaller(this.#channel.send(make()));
    // A program that is stopped has no chance to report.
    if (performance.now() - this.#profiledAt > millisecondsBetweenProfiles) this.#sendProfile();
    return drawn;
  }

  readonly #log = (...values: unknown[]): void => {
    if (++this.#lines > limits.lines) return;
    const text = this.#lines < limits.lines ? textOf(values.map(textOf).join(" ")) : "Further lines are left out.";
    void this.#channel.send({ kind: "line", text });
  };

  #fail(error: unknown): void {
    this.#sendProfile();
    void this.#channel.send(failure(error));
  }

  #sendProfile(): void {
    this.#profiledAt = performance.now();
    try {
      const { operations, peakBytes, waits, compilations } = this.#tm.profile();
      void this.#channel.send({ kind: "profile", operations, peakBytes, waits, compilations, timed: this.#tm.device.timing });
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

async function serve(channel: Channel): Promise<void> {
  const { code, device, timing, files } = await channel.job;
  globalThis.fetch = (resource) => channel.fetch(resource);
  const tm = await open({ device, timing });
  traceAsyncCalls(tm);
  const { name, backend, kind, passedOver } = tm.device;
  const whyNotWebGPU = passedOver.find((other) => other.name.startsWith("webgpu"))?.reason ?? "";
  void channel.send({ kind: "opened", name, backend, hardware: kind, whyNotWebGPU });
  await new Program(channel, tm).run(code, files);
}

onmessage = ({ ports: [port] }: MessageEvent) => {
  onmessage = null;
  if (!port) return;
  const channel = new Channel(port);
  serve(channel).catch((error: unknown) => channel.send(failure(error)));
};
