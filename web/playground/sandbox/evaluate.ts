// Compiles a program, and finds the line of it that an error comes from.
import { limits } from "../output/protocol.js";
import type { Failure } from "../protocol.js";
import { bracketFault } from "./brackets.js";
import type { Fault } from "./scan.js";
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

const AsyncFunction = (async () => Promise.resolve()).constructor as FunctionConstructor;
/** The lines that the language has that constructor put before a function's body. */
const linesBeforeBody = 2;

/**
 * Returns the engine's complaint about a program, if it has one. Unlike eval, the constructor
 * takes only a whole body, so a stray } cannot close the function around the program.
 */
function syntaxFault(body: string): Promise<Fault | undefined> {
  return new Promise((resolve) => {
    // Chromium tells where a syntax error is only if nothing catches it.
    const onError = (event: ErrorEvent) => {
      event.preventDefault();
      resolve({ line: event.lineno - linesBeforeBody, message: event.message.replace(/^(Uncaught )?SyntaxError: /, "") });
    };
    addEventListener("error", onError, { once: true });
    setTimeout(() => {
      new AsyncFunction(body);
      removeEventListener("error", onError);
      resolve(undefined);
    });
  });
}

/** Puts the engine's complaint in terms of what the visitor wrote. */
function explain(code: string, { line, message }: Fault): Fault {
  if (line > code.split("\n").length) {
    const lastWithCode = code.split("\n").findLastIndex((text) => !/^\s*(\/\/|$)/.test(text)) + 1;
    return { line: lastWithCode, message: "The code ends in the middle of a statement" };
  }
  const hint = /^\s*import\s.*\bfrom\b/m.test(code) ? ". No import is needed here: tm and open are ready" : "";
  return { line, message: message + hint };
}

/** Returns the program as a function, or rejects with its syntax error. */
export async function compile(code: string, timers: Timers): Promise<() => Promise<unknown>> {
  const body = `"use strict"; ${code}`;
  const fault = await syntaxFault(body);
  if (fault) {
    const { line, message } = bracketFault(code, fault.line) ?? explain(code, fault);
    const error = new SyntaxError(message);
    if (line > 0) origins.set(error, line);
    throw error;
  }
  // The program starts on line 1, and in a function of its own it may shadow any name that we add later.
  const source = `({ setTimeout, setInterval }) => (async function () { ${body}\n})\n//# sourceURL=${sourceName}`;
  return ((0, eval)(source) as (timers: Timers) => () => Promise<unknown>)(timers);
}

/** Returns the lines of the program that led to this call, innermost first. */
export function callingLines(): number[] {
  return Array.from((new Error().stack ?? "").matchAll(new RegExp(lineInStack, "g")), ([, line]) => Number(line));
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
