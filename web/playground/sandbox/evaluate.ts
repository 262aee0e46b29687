// Compiles a program, and finds the line of it that an error comes from.
import { limits } from "../output/protocol.js";
import type { Failure } from "../protocol.js";
import type { Timers } from "./timers.js";

const sourceName = "playground-program.js";
const lineInStack = /playground-program\.js:(\d+)/;

// The program's line must stay in the stack of an error from deep in the library.
Object.assign(Error, { stackTraceLimit: 50 });

/** The lines of errors whose own stack does not reach the program. */
const origins = new WeakMap<object, number | undefined>();

function lineOf(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  const line = lineInStack.exec(error.stack ?? "")?.[1];
  return origins.get(error) ?? (line === undefined ? undefined : Number(line));
}

/** Returns the program as a function, or rejects with its syntax error. */
export function compile(code: string, timers: Timers): Promise<() => Promise<unknown>> {
  return new Promise((resolve, reject) => {
    // Chromium tells where a syntax error is only if nothing catches it.
    const onError = (event: ErrorEvent) => {
      event.preventDefault();
      const hint = /^\s*import\s.*\bfrom\b/m.test(code) ? ". No import is needed here: tm and open are ready" : "";
      const error = new SyntaxError(event.message.replace(/^(Uncaught )?SyntaxError: /, "") + hint);
      origins.set(error, Math.min(event.lineno, code.split("\n").length));
      reject(error);
    };
    addEventListener("error", onError, { once: true });
    setTimeout(() => {
      // The program starts on line 1, and in a function of its own it may shadow any name that we add later.
      const source = `({ setTimeout, setInterval }) => (async function () { "use strict"; ${code}\n})\n//# sourceURL=${sourceName}`;
      const withTimers = (0, eval)(source) as (timers: Timers) => () => Promise<unknown>;
      removeEventListener("error", onError);
      resolve(withTimers(timers));
    });
  });
}

/** Blames a later failure of work on the line of the program that is running now. */
export function blameCaller<R>(work: Promise<R>): Promise<R> {
  const caller = new Error();
  return work.catch((error: unknown) => {
    if (error instanceof Error) origins.set(error, lineOf(error) ?? lineOf(caller));
    throw error;
  });
}

/** Returns the report of something thrown. */
export function failure(thrown: unknown): Failure {
  return { kind: "failure", message: String(thrown).slice(0, limits.characters), line: lineOf(thrown) };
}
