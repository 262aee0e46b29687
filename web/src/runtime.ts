import type { Go } from "go:support";
import { isComplex } from "./elements.js";
import { TilematError, describe, errorFromGo, messageOf } from "./errors.js";
import { compile, isolatedGo } from "./load.js";
import { Resource, stateOf } from "./resource.js";
import type { WasmSource } from "./types.js";

// The layout of the exchange area, which wasm/exchange.go describes.
const maxArguments = 32;
const slotSize = 3;
const matrixFloats = 5;
const Kind = { absent: 0, number: 1, complex: 2, handle: 3, value: 4, boolean: 5, error: 6, list: 7, notBrief: 8 } as const;

/** What `attempt` returns for an operation that must be started. @internal */
export const notBrief = Symbol();

/** Only a task lets the event loop run, so a loop of brief operations starts one this often. */
const millisecondsPerTask = 20;

/** Go collects its garbage only when woken, so a long synchronous loop must wake it. */
const callsPerWake = 256;

interface Exports {
  mem: WebAssembly.Memory;
  exchange(): number;
  call(operation: number, device: number, count: number): number;
  start(operation: number, device: number, count: number, task: number): number;
  cancel(task: number): void;
  release(handle: number): void;
}

/** Makes the object that stands for a matrix in Go. @internal */
export type Wrap = (handle: number, rows: number, cols: number, type: number, batchCount: number) => unknown;

/** What the caller of an asynchronous operation is told. @internal */
export interface Task {
  wrap: Wrap;
  progress(done: number, total: number): void;
  resolve(result: unknown): void;
  reject(error: TilematError): void;
}

/** What Go and JavaScript give each other; wasm/main.go is the other side. */
interface Host {
  values: unknown[];
  handleOf(value: unknown): number;
  wrap(task: number, ...matrix: Parameters<Wrap>): unknown;
  error: typeof errorFromGo;
  describe: typeof describe;
  typeOf(value: unknown): string;
  progress(task: number, done: number, total: number): void;
  settle(task: number, failed: boolean, result: unknown): void;
  /** Go fills this. */
  operations: Record<string, number>;
}

/** The global variables that the Go program reads. */
interface GoGlobals {
  tilematHost: Host;
  /** The program's own memory, on which the SIMD routines of internal/cpu/simd work. */
  tilematMemory?: WebAssembly.Memory;
}

/**
 * One running instance of the wasm program. All open devices share it, so that
 * matrices can move between them.
 * @internal
 */
export class Runtime {
  static #current: Promise<Runtime> | undefined;
  static #module: WebAssembly.Module | undefined;

  /** Returns the running instance, or starts one. `leave` must follow. */
  static async enter(source?: WasmSource): Promise<Runtime> {
    for (;;) {
      const starting = (Runtime.#current ??= Runtime.#start(source));
      let runtime: Runtime | undefined;
      try {
        runtime = await starting;
      } finally {
        if (Runtime.#current === starting && (!runtime || runtime.#retired)) Runtime.#current = undefined;
      }
      if (!runtime.#retired) {
        runtime.#users++;
        return runtime;
      }
    }
  }

  static async #start(source?: WasmSource): Promise<Runtime> {
    const module = (Runtime.#module ??= await compile(source));
    const runtime = new Runtime();
    const globals: GoGlobals = { tilematHost: runtime.#host };
    const go = (runtime.#go = isolatedGo(globals));
    go.exit = () => runtime.#crash(new Error("the Go program exited"));
    const instance = await WebAssembly.instantiate(module, go.importObject);
    runtime.#exports = instance.exports as unknown as Exports;
    globals.tilematMemory = runtime.#exports.mem;
    // The program has set itself up by the time that run returns its promise.
    go.run(instance).catch((cause: unknown) => runtime.#crash(cause));
    runtime.checkRunning();
    runtime.#operations = new Map(Object.entries(runtime.#host.operations));
    return runtime;
  }

  #go!: Go;
  #exports!: Exports;
  #operations = new Map<string, number>();
  #slots = new Float64Array(0);
  #users = 0;
  #retired = false;
  #crashed: TilematError | undefined;
  #calls = 0;
  #wakeQueued = false;
  #lastTask = 0;
  /** When each operation last started a task. Not all let the event loop run: a read does not. */
  readonly #lastTaskTimes = new Map<string, number>();
  #wrap: Wrap | undefined;
  readonly #tasks = new Map<number, Task>();

  readonly #host: Host = {
    values: [],
    handleOf: (value) => (value instanceof Resource ? this.#handleOf(value) : -1),
    wrap: (task, ...matrix) => (task === 0 ? this.#wrap : this.#tasks.get(task)?.wrap)?.(...matrix),
    error: errorFromGo,
    describe,
    typeOf: (value) => (value === null ? "null" : typeof value),
    progress: (task, done, total) => this.#tasks.get(task)?.progress(done, total),
    settle: (id, failed, result) => {
      const task = this.#tasks.get(id);
      this.#tasks.delete(id);
      if (failed) task?.reject(result as TilematError);
      else task?.resolve(result);
    },
    operations: {},
  };

  /** Lets go of the instance after its last device: wasm memory never shrinks. */
  leave(): void {
    if (--this.#users > 0 || this.#retired) return;
    this.#retired = true;
    Runtime.#current = undefined;
  }

  /** Throws if the program has stopped. */
  checkRunning(): void {
    if (this.#crashed) throw this.#crashed;
  }

  /** Runs a synchronous operation. */
  call(name: string, device: number, args: unknown[], wrap: Wrap): unknown {
    try {
      return this.#call(name, device, args, wrap);
    } finally {
      this.#wakeSoon();
    }
  }

  /** Runs an asynchronous operation of the cpu device at once, if Go finds it brief. */
  attempt(name: string, device: number, args: unknown[], wrap: Wrap): unknown {
    if (Math.abs(Date.now() - (this.#lastTaskTimes.get(name) ?? 0)) > millisecondsPerTask) return notBrief;
    this.#countCall();
    return this.#call(name, device, args, wrap);
  }

  #call(name: string, device: number, args: unknown[], wrap: Wrap): unknown {
    const operation = this.#prepare(name, args);
    this.#wrap = wrap;
    let kind: number;
    try {
      kind = this.#exports.call(operation, device, args.length);
    } catch (cause) {
      throw this.#crash(cause);
    }
    return this.#finish(kind, wrap);
  }

  /** Starts an asynchronous operation, and returns a function that cancels it. */
  start(name: string, device: number, args: unknown[], task: Task): () => void {
    const operation = this.#prepare(name, args);
    const id = (this.#lastTask = (this.#lastTask % 0x7fffffff) + 1);
    this.#tasks.set(id, task);
    this.#lastTaskTimes.set(name, Date.now());
    let kind: number;
    try {
      kind = this.#exports.start(operation, device, args.length, id);
    } catch (cause) {
      throw this.#crash(cause);
    }
    try {
      this.#finish(kind, task.wrap);
    } catch (error) {
      this.#tasks.delete(id);
      throw error;
    } finally {
      this.#wakeSoon();
    }
    // The work runs up to its first wait now, ahead of the caller's next call.
    this.wake();
    return () => {
      if (!this.#tasks.has(id)) return;
      this.#exports.cancel(id);
      this.wake();
    };
  }

  release(handle: number, onCPU: boolean): void {
    if (this.#crashed) return;
    this.#exports.release(handle);
    // Freeing the host's memory makes no goroutine ready.
    if (onCPU) this.#countCall();
    else this.#wakeSoon();
  }

  /** Runs the goroutines that are ready: nothing does after an export returns. */
  wake(): void {
    if (this.#crashed) return;
    this.#calls = 0;
    try {
      this.#go._resume();
    } catch (cause) {
      this.#crash(cause);
    }
  }

  #countCall(): void {
    if (++this.#calls >= callsPerWake) this.wake();
  }

  #wakeSoon(): void {
    this.#countCall();
    if (this.#wakeQueued) return;
    this.#wakeQueued = true;
    queueMicrotask(() => {
      this.#wakeQueued = false;
      this.wake();
    });
  }

  /** Returns the exchange area. A view of it goes dead whenever Go's heap grows. */
  #exchange(): Float64Array {
    if (this.#slots.length === 0) {
      const address = this.#exports.exchange() >>> 0;
      this.#slots = new Float64Array(this.#exports.mem.buffer, address, maxArguments * slotSize);
    }
    return this.#slots;
  }

  /** Writes the arguments where Go reads them, and returns the operation's number. */
  #prepare(name: string, args: unknown[]): number {
    const operation = this.#operations.get(name);
    if (operation === undefined || args.length > maxArguments) {
      throw new TilematError("internal", `${name}: tilemat.wasm is not of this version of the package`);
    }
    const slots = this.#exchange();
    const { values } = this.#host;
    let at = 0;
    for (const arg of args) {
      if (typeof arg === "number" || typeof arg === "boolean") {
        slots[at] = typeof arg === "number" ? Kind.number : Kind.boolean;
        slots[at + 1] = Number(arg);
      } else if (arg instanceof Resource) {
        slots[at] = Kind.handle;
        slots[at + 1] = this.#handleOf(arg);
      } else if (arg === undefined) {
        slots[at] = Kind.absent;
      } else if (isComplex(arg)) {
        slots[at] = Kind.complex;
        slots[at + 1] = arg.re;
        slots[at + 2] = arg.im;
      } else {
        slots[at] = Kind.value;
        slots[at + 1] = values.push(arg) - 1;
      }
      at += slotSize;
    }
    return operation;
  }

  /** Returns 0 for a resource that is disposed, and -2 for one whose device is closed. */
  #handleOf(resource: Resource): number {
    const { session, handle } = stateOf(resource);
    return session.closed || session.runtime !== this ? -2 : handle;
  }

  /** Returns or throws the result that Go has left in the exchange area. */
  #finish(kind: number, wrap: Wrap): unknown {
    this.checkRunning();
    const slots = this.#exchange() as unknown as Readonly<Record<0 | 1 | 2 | 3 | 4, number>>;
    const { values } = this.#host;
    let result: unknown;
    if (kind === Kind.handle) result = wrap(slots[0], slots[1], slots[2], slots[3], slots[4]);
    else if (kind === Kind.number) result = slots[0];
    else if (kind === Kind.value || kind === Kind.error) result = values[0];
    else if (kind === Kind.list) result = listOf(this.#slots, wrap);
    else if (kind === Kind.notBrief) result = notBrief;
    if (values.length > 0) values.length = 0;
    if (kind === Kind.error) throw result as TilematError;
    return result;
  }

  /** Fails everything, after a fault that Go cannot recover from. */
  #crash(cause: unknown): TilematError {
    this.#retired = true;
    const error = (this.#crashed ??= new TilematError(
      "deviceLost",
      `tilemat's wasm program has stopped (${messageOf(cause)}), most likely for lack of memory: open the device again`,
      { cause },
    ));
    for (const task of this.#tasks.values()) task.reject(error);
    this.#tasks.clear();
    return error;
  }
}

/** Reads a list of matrices and numbers from the exchange area. */
function listOf(slots: Float64Array, wrap: Wrap): unknown[] {
  const slot = (at: number) => slots[at] ?? 0;
  const list: unknown[] = [];
  for (let at = 1; list.length < slot(0); at += matrixFloats) {
    list.push(slot(at) === 0 ? slot(at + 1) : wrap(slot(at), slot(at + 1), slot(at + 2), slot(at + 3), slot(at + 4)));
  }
  return list;
}
