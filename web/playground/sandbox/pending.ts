// Counts the promises that will wake a program later. While one is pending, the worker cannot pass to the next.
import { IO } from "../../src/io.js";

let count = 0;

/** Reports whether any tracked promise has yet to settle. */
export function anyPending(): boolean {
  return count > 0;
}

/** Counts work until it settles. */
export function track<R>(work: Promise<R>): Promise<R> {
  count++;
  return work.finally(() => count--);
}

function trackMethods(prototype: object, names: string[]): void {
  for (const name of names) {
    const method = Reflect.get(prototype, name) as ((...args: unknown[]) => Promise<unknown>) | undefined;
    if (!method) continue;
    Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]) {
      return track(method.apply(this, args));
    });
  }
}

trackMethods(Blob.prototype, ["arrayBuffer", "bytes", "text"]);
trackMethods(IO.prototype, ["read", "write", "readSparse", "writeSparse"]);
