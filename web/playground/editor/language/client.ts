// The page's end of the worker that knows the types. TypeScript is a large download,
// so the worker starts with the first question.
import type { Questions, Request } from "./protocol.js";

let worker: Promise<Worker | undefined> | undefined;
let failed = false;
/** Takes the answers that are due, in their order. */
const waiting: ((answer: unknown) => void)[] = [];

function start(): Promise<Worker | undefined> {
  return new Promise((resolve) => {
    const started = new Worker(new URL("completion/worker.js", import.meta.url), { type: "module" });
    started.onmessage = () => {
      started.onmessage = ({ data }) => waiting.shift()?.(data);
      resolve(started);
    };
    started.onerror = (event) => {
      event.preventDefault();
      started.terminate();
      failed = true;
      resolve(undefined);
      for (const answer of waiting.splice(0)) answer(undefined);
    };
  });
}

/** Returns the worker's answer, or undefined if it could not be loaded. */
export async function ask<Kind extends keyof Questions>(
  kind: Kind,
  ...args: Parameters<Questions[Kind]>
): Promise<ReturnType<Questions[Kind]> | undefined> {
  const ready = await (worker ??= start());
  if (!ready || failed) return undefined;
  ready.postMessage({ kind, args } satisfies Request<Kind>);
  return (await new Promise<unknown>((resolve) => waiting.push(resolve))) as ReturnType<Questions[Kind]>;
}

export function hasFailed(): boolean {
  return failed;
}

/** Lets the next question load the worker again, if it has failed. */
export function retry(): void {
  if (failed) worker = undefined;
  failed = false;
}

addEventListener("online", retry);
