import { CopyNotice } from "./display.js";
import { TilematError } from "./errors.js";
import { giveTo, ownerOf } from "./ownership.js";
import { guardProgress } from "./progress.js";
import { stateOf, type Resource, type State } from "./resource.js";
import { type Runtime, type Wrap, notBrief } from "./runtime.js";
import { Scopes } from "./scope.js";
import type { Tilemat } from "./tilemat.js";
import type { ProgressOptions } from "./types.js";

type MakeMatrix = (session: Session, ...matrix: Parameters<Wrap>) => Resource;

/**
 * Calls the operations that wasm/ defines on one open device, and tracks the
 * matrices that they return.
 * @internal
 */
export class Session {
  /** All that a copy of a device gets of its session. */
  readonly notCopied = new CopyNotice("a device cannot be copied or sent: open another there");
  /** Returns the session itself, where a caller's proxy may have wrapped it. */
  readonly unproxied = (): this => this;
  readonly runtime: Runtime;
  readonly scopes = new Scopes((state) => {
    this.#watch(state);
  });
  /** The device's index in Go's table of handles; 0 until it is open. */
  device = 0;
  onCPU = false;
  closed = false;
  /** The device as its user knows it, once it is open. */
  owner!: Tilemat;
  /** Stops the work that closing the device would not reach. */
  readonly onClose = new Set<() => void>();

  /** Frees the matrices that are garbage collected without having been disposed. */
  readonly #finalizer = new FinalizationRegistry<number>((handle) => {
    if (!this.closed) this.runtime.release(handle, this.onCPU);
  });
  readonly #wrapScoped: Wrap;
  readonly #wrapUnscoped: Wrap;

  constructor(runtime: Runtime, make: MakeMatrix) {
    this.runtime = runtime;
    this.#wrapScoped = (handle, rows, cols, type, batchCount) => {
      const matrix = make(this, handle, rows, cols, type, batchCount);
      this.scopes.adopt(matrix);
      return matrix;
    };
    // What a promise gives belongs to no running scope, whichever runs when it is ready.
    this.#wrapUnscoped = (handle, rows, cols, type, batchCount) => {
      const matrix = make(this, handle, rows, cols, type, batchCount);
      this.#watch(stateOf(matrix));
      return matrix;
    };
    for (const name of Object.keys(this)) Object.defineProperty(this, name, { enumerable: name === "notCopied" });
  }

  /** Runs the synchronous operation that Go defines as `name`. */
  call(name: string, ...args: unknown[]): unknown {
    const self = this.unproxied();
    self.checkOpen(name);
    return giveTo(ownerOf(args), self.runtime.call(name, self.device, args, self.#wrapScoped));
  }

  /** Runs the asynchronous operation that Go defines as `name`. It never throws, but rejects. */
  start<R>(name: string, options: ProgressOptions | undefined, ...args: unknown[]): Promise<R> {
    return this.unproxied().#guarded(name, options, args);
  }

  /** The same as start, for an operation whose result `make` turns into a resource. */
  startMaking<R extends Resource>(make: (parts: never) => R, name: string, options: ProgressOptions | undefined, ...args: unknown[]): Promise<R> {
    const self = this.unproxied();
    return self.follow(self.#guarded(name, options, args, make));
  }

  #guarded<R>(name: string, options: ProgressOptions | undefined, args: unknown[], make?: (parts: never) => R): Promise<R> {
    const owner = ownerOf(args);
    const work = (checked: ProgressOptions) => {
      const result = this.#start<never>(name, checked, args);
      return make || owner ? result.then((parts) => giveTo(owner, make ? make(parts) : parts)) : result;
    };
    // Most calls have no options, and a small solver takes only microseconds.
    return options === undefined ? work({}) : guardProgress(name, options, work);
  }

  #start<R>(name: string, { signal, onProgress }: ProgressOptions, args: unknown[]): Promise<R> {
    return new Promise<R>((resolve, reject) => {
      this.checkOpen(name);
      if (this.onCPU && !signal && !onProgress) {
        const result = this.runtime.attempt(name, this.device, args, this.#wrapUnscoped);
        if (result !== notBrief) {
          resolve(result as R);
          return;
        }
      }
      const listening = signal && new AbortController();
      const cancel = this.runtime.start(name, this.device, args, {
        wrap: this.#wrapUnscoped,
        progress(done, total) {
          // The caller's code must not run in the midst of Go's.
          if (onProgress) queueMicrotask(onProgress.bind(undefined, done, total));
        },
        resolve(result) {
          listening?.abort();
          resolve(result as R);
        },
        reject(error) {
          listening?.abort();
          reject(signal?.aborted ? (signal.reason as Error) : error);
        },
      });
      signal?.addEventListener("abort", cancel, { signal: listening?.signal });
    });
  }

  /** Returns work that does not go through `start`. The playground overrides this, to know what a program is waiting for. */
  follow<R>(work: Promise<R>): Promise<R> {
    return work;
  }

  release(state: State): void {
    const { handle } = state;
    if (handle === 0) return;
    state.handle = 0;
    state.scope?.owned.delete(state);
    if (state.watched) this.#finalizer.unregister(state);
    if (!this.closed) this.runtime.release(handle, this.onCPU);
  }

  /** Closes the device, which frees all its handles. */
  close(): void {
    if (this.closed) return;
    try {
      if (this.device !== 0) this.call("close");
    } catch (error) {
      // A device that is lost has nothing left to release.
      if (!(error instanceof TilematError && error.code === "deviceLost")) throw error;
    } finally {
      this.closed = true;
      for (const stop of this.onClose) stop();
      this.runtime.wake();
      this.runtime.leave();
    }
  }

  checkOpen(name: string): void {
    if (this.closed) throw new TilematError("closed", `${name}: the device is closed`);
    this.unproxied().runtime.checkRunning();
  }

  #watch(state: State): void {
    state.watched = true;
    this.#finalizer.register(state.resource, state.handle, state);
  }
}

// Vue then leaves it unwrapped: see makePrintable.
Object.defineProperty(Session.prototype, Symbol.toStringTag, { value: "Session" });
