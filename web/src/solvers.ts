// Runs the operations of wasm/solvers, the module that loads on first use.
import { errorFromGo, messageOf, type ErrorCode, type TilematError } from "./errors.js";
import { compileLater, isolatedGo } from "./load.js";
import { Loan, type Answer } from "./loan.js";
import type { Matrix } from "./matrix.js";
import { checkOptions, type Rule } from "./options.js";
import { guardProgress } from "./progress.js";
import type { Runtime } from "./runtime.js";
import type { Session } from "./session.js";
import type { DeviceInfo, ProgressOptions, WasmSource } from "./types.js";
import { cannotStart } from "./wasm-file.js";

/** Options of the operations that are in tilemat-solvers.wasm, which the first of them to be called loads. */
export interface SolverOptions extends ProgressOptions {
  /** Where tilemat-solvers.wasm is, if not beside the package's script. It is loaded once. */
  wasm?: WasmSource | undefined;
}

interface Failure extends Pick<TilematError, "members" | "causes"> {
  code: ErrorCode;
  message: string;
}

/** One call, as wasm/solvers/job.go reads it. */
interface Request {
  name: string;
  device: DeviceInfo;
  args: unknown[];
  options: object;
  mailbox: Uint8Array;
  send: Loan["send"];
  start(step: string, ...args: unknown[]): void;
  /** Calls f on the matrix that was last handed over, and answers with the number that it returns. */
  apply(f: (x: Matrix) => number): void;
  progress: ProgressOptions["onProgress"];
  /** A failure that comes with the results is a warning. */
  finish(delivered: boolean, failure: Failure | null): void;
}

/** What Go adds to the object that it is given; wasm/solvers/main.go is the other side. */
interface Exports {
  start(id: number, request: Request): void;
  resume(id: number, answer: Answer): void;
  cancel(id: number): void;
}

/** An error names the step that met it, which is none of the caller's. */
const stepName = /(?<=: )(Take|To|Wait|Copy): /;

let compiled: Promise<WebAssembly.Module> | undefined;
const instances = new WeakMap<Runtime, Promise<Instance>>();

/** The running module. It serves all open devices, and goes with the library's own instance. */
class Instance {
  /** Returns the instance, and starts one if there is none. */
  static of(runtime: Runtime, operation: string, source: WasmSource | undefined): Promise<Instance> {
    let starting = instances.get(runtime);
    if (!starting) {
      starting = new Instance(runtime).#start(operation, source);
      instances.set(runtime, starting);
      starting.catch(() => {
        compiled = undefined;
        instances.delete(runtime);
      });
    }
    return starting;
  }

  readonly #runtime: Runtime;
  readonly #exports = {} as Exports;
  readonly #requests = new Map<number, Request>();
  #lastId = 0;
  #crashed: Failure | undefined;

  private constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async #start(operation: string, source: WasmSource | undefined): Promise<this> {
    // Bundlers recognise this very expression, and copy the file.
    compiled ??= compileLater(operation, "tilemat-solvers.wasm", source, () => new URL("./tilemat-solvers.wasm", import.meta.url));
    const module = await compiled;
    const globals = { tilematSolvers: this.#exports, tilematMemory: undefined as unknown };
    const go = isolatedGo(globals);
    go.exit = () => {
      this.#crash("the Go program exited");
    };
    const instance = await WebAssembly.instantiate(module, go.importObject).catch((cause: unknown) =>
      cannotStart(operation, "tilemat-solvers.wasm", cause),
    );
    globals.tilematMemory = instance.exports.mem;
    // The program has set itself up by the time that run returns its promise.
    go.run(instance).catch(this.#crash);
    return this;
  }

  /** Fails all calls, after a fault that Go cannot recover from. The next call starts another instance. */
  readonly #crash = (cause: unknown): void => {
    if (!this.#crashed) instances.delete(this.#runtime);
    this.#crashed ??= { code: "internal", message: `tilemat-solvers.wasm stopped, perhaps for lack of memory: ${messageOf(cause)}` };
    for (const request of this.#requests.values()) request.finish(false, this.#crashed);
  };

  /** Calls into Go, unless it has crashed. */
  #enter<Name extends keyof Exports>(name: Name, ...args: Parameters<Exports[Name]>): void {
    try {
      if (this.#crashed) this.#crash(undefined);
      else Reflect.apply(this.#exports[name], undefined, args);
    } catch (cause) {
      this.#crash(cause);
    }
  }

  run(loan: Loan, args: unknown[], options: object, { signal, onProgress }: ProgressOptions): Promise<[boolean, Failure | null]> {
    const { session } = loan;
    const id = ++this.#lastId;
    // The caller's code must not run in the midst of Go's, nor Go's within a scope of the caller's.
    const cancel = () => {
      queueMicrotask(() => {
        this.#enter("cancel", id);
      });
    };
    return new Promise((resolve) => {
      const request: Request = {
        name: loan.name,
        device: session.owner.device,
        args,
        options,
        mailbox: loan.mailbox,
        send: loan.send,
        start: (step, ...rest) => {
          void loan.start(step, signal, rest).then((answer) => {
            this.#enter("resume", id, answer);
          });
        },
        apply: (f) => {
          queueMicrotask(() => {
            if (this.#requests.has(id)) this.#enter("resume", id, loan.apply(f));
          });
        },
        progress: onProgress && ((done, total) => {
          queueMicrotask(onProgress.bind(undefined, done, total));
        }),
        finish: (...outcome) => {
          this.#requests.delete(id);
          session.onClose.delete(cancel);
          signal?.removeEventListener("abort", cancel);
          resolve(outcome);
        },
      };
      this.#requests.set(id, request);
      session.onClose.add(cancel);
      signal?.addEventListener("abort", cancel);
      this.#enter("start", id, request);
    });
  }
}

/**
 * Runs an operation of wasm/solvers, and returns its results, each marked with any warning.
 * `prepare` runs at once. It takes the matrices, and returns the arguments.
 * @internal
 */
export function runSolver<R extends Matrix[]>(
  session: Session,
  name: string,
  options: SolverOptions | undefined,
  rules: Record<string, Rule>,
  prepare: (loan: Loan) => unknown[],
): Promise<R> {
  const own = session.unproxied();
  return own.follow(guardProgress(name, options, (progress) => solve(own, name, options ?? {}, progress, rules, prepare))) as Promise<R>;
}

async function solve(
  session: Session,
  name: string,
  options: SolverOptions,
  { signal, onProgress }: ProgressOptions,
  rules: Record<string, Rule>,
  prepare: (loan: Loan) => unknown[],
): Promise<Matrix[]> {
  const checked = checkOptions(name, options, rules);
  const loan = new Loan(session, name);
  try {
    const args = prepare(loan);
    const instance = await unlessAborted(Instance.of(session.runtime, name, options.wasm), signal);
    signal?.throwIfAborted();
    const [delivered, failure] = await instance.run(loan, args, checked, { signal, onProgress });
    if (loan.thrown.length > 0) throw loan.thrown[0];
    session.checkOpen(name);
    if (!failure) return loan.results;
    const { code, message, ...batch } = failure;
    const error = Object.assign(errorFromGo(code, name, message.replace(stepName, "")), batch);
    if (!delivered) throw signal?.aborted ? (signal.reason as Error) : error;
    for (const x of loan.results) x.warning = error;
    return loan.results;
  } catch (error) {
    for (const x of loan.results) x.dispose();
    throw error;
  } finally {
    loan.end();
  }
}

/** Stops waiting for work, which others may need, when a signal aborts. */
function unlessAborted<R>(work: Promise<R>, signal: AbortSignal | undefined): Promise<R> {
  return new Promise((resolve, reject) => {
    const abort = () => {
      reject(signal?.reason as Error);
    };
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
