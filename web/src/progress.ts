import { badArgument, messageOf, optionsOf } from "./errors.js";
import { disposeAll } from "./resource.js";
import type { ProgressOptions } from "./types.js";
import { warnOnce } from "./warnings.js";

/**
 * Checks `signal` and `onProgress`, and runs work with stand-ins for them. If the caller's
 * onProgress throws, the work is stopped, and rejects with what was thrown.
 * @internal
 */
export async function guardProgress<R>(
  operation: string,
  options: ProgressOptions | undefined,
  work: (options: ProgressOptions) => Promise<R>,
): Promise<R> {
  const { signal, onProgress } = optionsOf(operation, options) ?? {};
  if (signal && !(signal instanceof AbortSignal)) throw badArgument(operation, "an AbortSignal", signal);
  signal?.throwIfAborted();
  if (!onProgress) return await work({ signal });
  if (typeof onProgress !== "function") throw badArgument(operation, "a function for onProgress", onProgress);

  const stop = new AbortController();
  const abort = () => {
    stop.abort(signal?.reason);
  };
  const thrown: unknown[] = [];
  let ended = false;
  const fail = (error: unknown) => {
    if (ended) warnOnce(`${operation}: onProgress failed after the call had ended: ${messageOf(error)}`);
    thrown.push(error);
    stop.abort(error);
  };
  const report = (done: number, total: number) => {
    try {
      // An async function throws by rejecting.
      if (thrown.length === 0) Promise.resolve((onProgress as (...steps: number[]) => unknown)(done, total)).catch(fail);
    } catch (error) {
      fail(error);
    }
  };

  signal?.addEventListener("abort", abort);
  try {
    const result = await work({ signal: stop.signal, onProgress: report });
    await Promise.resolve(); // The last report of an async function fails a turn later.
    if (thrown.length === 0) return result;
    disposeAll(result); // The work had finished before it could be stopped.
  } catch (error) {
    thrown.push(error);
  } finally {
    ended = true;
    signal?.removeEventListener("abort", abort);
  }
  throw thrown[0];
}
