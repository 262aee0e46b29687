import { TilematError, badArgument, optionsOf } from "./errors.js";
import type { Resource } from "./resource.js";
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
  readonly runtime: Runtime;
  readonly scopes = new Scopes((resource) => {
    this.#watch(resource);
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
    // What a promise gives belongs to no scope, whichever is open when it is ready.
    this.#wrapUnscoped = (handle, rows, cols, type, batchCount) => {
      const matrix = make(this, handle, rows, cols, type, batchCount);
      this.#watch(matrix);
      return matrix;
    };
  }

  /** Runs the synchronous operation that Go defines as `name`. */
  call(name: string, ...args: unknown[]): unknown {
    this.checkOpen(name);
    return this.runtime.call(name, this.device, args, this.#wrapScoped);
  }

  /** Runs the asynchronous operation that Go defines as `name`. It never throws, but rejects. */
  start<R>(name: string, options: ProgressOptions | undefined, ...args: unknown[]): Promise<R> {
    return new Promise<R>((resolve, reject) => {
      const { signal, onProgress } = optionsOf(name, options) ?? {};
      if (signal && !(signal instanceof AbortSignal)) throw badArgument(name, "an AbortSignal", signal);
      signal?.throwIfAborted();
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
          // The caller's code must not run, or throw, in the midst of Go's.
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

  release(resource: Resource): void {
    const { handle } = resource;
    if (handle === 0) return;
    resource.handle = 0;
    if (resource.watched) this.#finalizer.unregister(resource);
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
    this.runtime.checkRunning();
  }

  #watch(resource: Resource): void {
    resource.watched = true;
    this.#finalizer.register(resource, resource.handle, resource);
  }
}
