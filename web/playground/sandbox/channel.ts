import { limits, type Output } from "../output/protocol.js";
import type { Command, Report } from "../protocol.js";

/** One run's end of its line to the page. */
export class Channel {
  /** What to call when a slider moves, by its title. */
  readonly sliders = new Map<string, (value: number) => void>();

  readonly #port: MessagePort;
  /** What to call as each report that was posted is drawn, oldest first. */
  readonly #undrawn: (() => void)[] = [];
  #drawn = 0;
  /** The count of outputs that are made but not yet drawn. */
  #waiting = 0;
  /** The titles of the outputs that wait for a read, or behind one that does. */
  readonly #queued: string[] = [];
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
    if (this.#waiting < limits.pending) return;
    throw new RangeError(`${limits.pending} outputs are waiting to be drawn: await show and plot in a loop`);
  }

  /** Sends a report at once, so that it shows even if an endless loop follows. */
  send(report: Report): void {
    void this.#post(report);
  }

  /** Sends a report once all the outputs before it have gone. */
  sendLast(report: Report): void {
    if (this.#queued.length === 0) this.send(report);
    else void this.#lastQueued.then(() => this.#post(report));
  }

  /**
   * Sends an output, and resolves when it is drawn. One that is still being read has the page keep its
   * place, and holds back only other such outputs, and those that are to replace it.
   */
  async show(title: string, output: Output | Promise<Output>): Promise<void> {
    this.#waiting++;
    try {
      const isReady = !(output instanceof Promise) && !(title && this.#queued.includes(title));
      await (isReady ? this.#post(output) : this.#enqueue(title, output));
    } finally {
      this.#waiting--;
    }
  }

  async #enqueue(title: string, output: Output | Promise<Output>): Promise<void> {
    this.#queued.push(title);
    this.send({ kind: "reading", title });
    const turn = Promise.allSettled([output, this.#lastQueued]).then(([read]) => {
      this.#queued.shift();
      return { read, drawn: this.#post({ kind: "read", output: read.status === "fulfilled" ? read.value : undefined }) };
    });
    this.#lastQueued = turn;
    const { read, drawn } = await turn;
    if (read.status === "rejected") throw read.reason;
    return drawn;
  }

  #post(report: Report): Promise<void> {
    this.#port.postMessage(report);
    return new Promise((resolve) => this.#undrawn.push(resolve));
  }
}
