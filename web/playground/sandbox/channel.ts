import { limits } from "../output/protocol.js";
import type { Command, Report } from "../protocol.js";

/** One run's end of its line to the page. */
export class Channel {
  /** What to call when a slider moves, by its title. */
  readonly sliders = new Map<string, (value: number) => void>();

  readonly #port: MessagePort;
  /** What to call as each report that was posted is drawn, oldest first. */
  readonly #undrawn: (() => void)[] = [];
  #drawn = 0;
  /** The reports that wait for a read, or behind one that does. */
  #queued = 0;
  #lastQueued: Promise<unknown> = Promise.resolve();

  constructor(port: MessagePort) {
    this.#port = port;
    port.onmessage = ({ data: command }: MessageEvent<Command>) => {
      if (command.kind === "slide") this.sliders.get(command.title)?.(command.value);
      else for (; this.#drawn < command.count; this.#drawn++) this.#undrawn.shift()?.();
    };
  }

  /** Hangs up. No slider moves afterwards, and whatever waits for a drawing waits for ever. */
  close(): void {
    this.#port.onmessage = null;
    this.#port.close();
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

  #post(report: Report): Promise<void> {
    this.#port.postMessage(report);
    return new Promise((resolve) => this.#undrawn.push(resolve));
  }
}
