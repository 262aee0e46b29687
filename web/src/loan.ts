import { TilematError, messageOf, type ErrorCode } from "./errors.js";
import type { Matrix } from "./matrix.js";
import type { Resource } from "./resource.js";
import type { Session } from "./session.js";

/** What the solvers' module is told of a step: a number, or the code and text of an error. @internal */
export type Answer = number | [code: ErrorCode, text: string];

/**
 * The use of a device for one operation of the solvers' module: see wasm/loan.go.
 * @internal
 */
export class Loan {
  /** The matrices that the module has handed over. */
  readonly results: Matrix[] = [];
  /** What the caller's own functions have thrown. */
  readonly thrown: unknown[] = [];
  /** Where the two modules leave each other messages. Its size is wire.MaxBytes. */
  readonly mailbox = new Uint8Array(16 << 10);
  readonly session: Session;
  readonly name: string;
  /** It is 0 once the loan has ended, as Go then gives the number to something else. */
  #handle: number;

  constructor(session: Session, name: string) {
    session.checkOpen(name);
    this.session = session;
    this.name = name;
    this.#handle = session.call("loan.begin", name, this.mailbox) as number;
  }

  /** Returns the number of a matrix in the loan. Later writes do not reach a snapshot. */
  take(matrix: Resource, snapshot = true): number {
    return this.call("loan.take", matrix, snapshot) as number;
  }

  /** Runs a step that does not wait. Its errors bear the operation's name. */
  call(step: string, ...args: unknown[]): unknown {
    try {
      return this.session.call(step, this.#handle, ...args);
    } catch (error) {
      const [code, text] = this.#failure(error);
      throw new TilematError(code, `${this.name}: ${text}`);
    }
  }

  /** Runs a step for the module. */
  readonly send = (step: string, ...args: unknown[]): Answer => {
    try {
      const result = this.session.call(step, this.#handle, ...args);
      if (typeof result === "object") this.results.push(result as Matrix);
      return typeof result === "number" ? result : 0;
    } catch (error) {
      return this.#failure(error);
    }
  };

  /** Runs a step that may wait for the module. */
  start(step: string, signal: AbortSignal | undefined, args: unknown[]): Promise<Answer> {
    return this.session.start(step, { signal }, this.#handle, ...args).then(
      () => 0,
      (error: unknown) => this.#failure(error),
    );
  }

  /** Calls f, in a scope, on the matrix that the module last handed over. */
  apply(f: (x: Matrix) => number): Answer {
    const [x] = this.results.splice(-1) as [Matrix];
    try {
      return this.session.scopes.run(() => f(x));
    } catch (error) {
      this.thrown.push(error);
      return ["canceled", "the function threw"];
    } finally {
      x.dispose();
    }
  }

  /** Returns the code of a step's error, and its message without the names before it. */
  #failure(error: unknown): [ErrorCode, string] {
    const text = messageOf(error).replace(/^loan\.\w+: /, "").replace(`${this.name}: `, "");
    return [error instanceof TilematError ? error.code : "canceled", text];
  }

  /** Releases all that the loan holds. */
  end(): void {
    if (!this.session.closed) this.session.runtime.release(this.#handle, this.session.onCPU);
    this.#handle = 0;
  }
}
