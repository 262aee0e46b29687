// Reads matrices without a promise where no wait is needed. A promise is only kept once the
// program awaits something, so what it showed just before an endless loop would never be sent.
import type { DataOf, ElementType, Matrix } from "tilemat";
import { allocate, bytesOf } from "../../src/elements.js";

type Data = DataOf<ElementType>;

/** Returns what `matrix.data()` gives: at once on the CPU, and as a promise on a GPU. */
export function read(matrix: Matrix): Data | Promise<Data> {
  const { session, type, count, rows, cols } = matrix;
  const data = allocate("data", type, count * rows * cols);
  let arrived: Data | undefined;
  const reading = new Promise<Data>((resolve, reject) => {
    session.checkOpen("data");
    session.runtime.start("data", session.device, [matrix, bytesOf(data)], {
      wrap: () => undefined,
      progress: () => undefined,
      resolve() {
        resolve((arrived = data));
      },
      reject,
    });
  });
  return arrived ?? session.follow(reading);
}

/** Calls `make` with the values of all the reads, and does so at once if none is a promise. */
export function whenRead<V, R>(reads: (V | Promise<V>)[], make: (values: V[]) => R): R | Promise<R> {
  return reads.some((item) => item instanceof Promise) ? Promise.all(reads).then(make) : make(reads as V[]);
}
