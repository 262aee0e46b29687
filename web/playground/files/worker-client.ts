// The page's end of file-worker.ts. The worker starts early and stays, so that it is there when the network is not.
import type { Answer, Library, Order, Tasks } from "../file-worker.js";
import { discardDownload, download } from "../sandbox.js";

const [mainPath, ioPath] = ["tilemat/tilemat.wasm", "tilemat/tilemat-io.wasm"];

/** How long a cancelled task may go on. Most end sooner than a new worker could start. */
const graceMilliseconds = 300;

let current: Promise<Worker> | undefined;
/** Resolves when the last task has ended. */
let queue = Promise.resolve();
/** How many tasks are running or waiting. */
let queued = 0;

async function start(): Promise<Worker> {
  const library: Library = await Promise.all([download(mainPath), download(ioPath)]);
  const worker = new Worker("file-worker.js", { type: "module" });
  const { data: isSound } = await new Promise<MessageEvent<boolean>>((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = () => {
      reject(new Error("file-worker.js cannot be loaded"));
    };
    worker.postMessage(library);
  });
  if (isSound) return worker;
  worker.terminate();
  for (const path of [mainPath, ioPath]) discardDownload(path);
  throw new Error("what came is not the library");
}

function running(): Promise<Worker> {
  return (current ??= start().catch((cause: unknown) => {
    current = undefined;
    throw new Error(`the page's file support did not load (${(cause as Error).message}): check the network, and try again`, { cause });
  }));
}

/** Fetches all that the worker needs. A failure is left for the first task to retry and report. */
export function prepareFileWorker(): void {
  running().catch(() => undefined);
}

/** Prepares the worker once the library has arrived and no program is running, so that it never delays a first output. */
export function prepareFileWorkerWhenIdle(): void {
  const check = () => {
    if (document.body.dataset.state === "running") return;
    observer.disconnect();
    prepareFileWorker();
  };
  const observer = new MutationObserver(check);
  const watch = () => {
    observer.observe(document.body, { attributeFilter: ["data-state"] });
    // An example that runs as the page opens has started by then.
    setTimeout(check);
  };
  download(mainPath).then(watch, watch);
}

type Request<Task extends keyof Tasks> = Parameters<Tasks[Task]>[1];
type Result<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;

async function perform<Task extends keyof Tasks>(worker: Worker, task: Task, request: Request<Task>): Promise<Result<Task>> {
  const { port1: port, port2: workerPort } = new MessageChannel();
  worker.postMessage({ task, request } satisfies Order, [workerPort]);
  const { data: answer } = await new Promise<MessageEvent<Answer<Result<Task>>>>((resolve) => (port.onmessage = resolve));
  port.close();
  if ("error" in answer) throw new Error(answer.error);
  return answer.result;
}

/** Waits for the worker's answer. Only ending a worker interrupts it, so after a cancellation a new one takes its place. */
async function unlessCancelled<R>(worker: Worker, answer: Promise<R>, signal?: AbortSignal): Promise<R> {
  let isAnswered = false;
  const cancelled = new Promise<never>((_, reject) => {
    const replace = async () => {
      // Offline, no new worker may start, and then the old one has to stay.
      const next = isAnswered ? undefined : await start().catch(() => undefined);
      if (!next) return;
      (isAnswered ? next : worker).terminate();
      if (!isAnswered) current = Promise.resolve(next);
      reject(new Error("cancelled"));
    };
    signal?.addEventListener("abort", () => setTimeout(() => void replace(), graceMilliseconds));
  });
  return Promise.race([answer, cancelled]).finally(() => (isAnswered = true));
}

/** Has the worker perform a task, after those before it, so that a dozen photos are not in memory at once. */
export async function ask<Task extends keyof Tasks>(task: Task, request: Request<Task>, signal?: AbortSignal): Promise<Result<Task>> {
  const answer = queue.then(async () => {
    const worker = await running();
    signal?.throwIfAborted();
    return unlessCancelled(worker, perform(worker, task, request), signal);
  });
  const leaveQueue = () => {
    queued--;
  };
  queued++;
  queue = answer.then(leaveQueue, leaveQueue);
  return await answer;
}

/** Writes a file. If other tasks are ahead, as a slow preview may be, it takes a worker of its own where one can start. */
export async function writeFile(request: Request<"write">): Promise<Blob> {
  const own = queued > 0 ? await start().catch(() => undefined) : undefined;
  if (!own) return ask("write", request);
  return perform(own, "write", request).finally(() => {
    own.terminate();
  });
}
