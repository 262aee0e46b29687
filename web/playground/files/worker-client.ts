// The page's end of file-worker.ts. The worker starts early and stays, so that it is there when the network is not.
import type { Answer, Library, Order, Tasks } from "../file-worker.js";
import { discardDownload, download } from "../sandbox.js";

const [mainPath, ioPath] = ["tilemat/tilemat.wasm", "tilemat/tilemat-io.wasm"];

let current: Promise<Worker> | undefined;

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

type Result<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;

/** Has the worker perform a task. */
export async function ask<Task extends keyof Tasks>(task: Task, request: Parameters<Tasks[Task]>[1]): Promise<Result<Task>> {
  const worker = await running();
  const { port1: port, port2: workerPort } = new MessageChannel();
  worker.postMessage({ task, request } satisfies Order, [workerPort]);
  const { data: answer } = await new Promise<MessageEvent<Answer<Result<Task>>>>((resolve) => (port.onmessage = resolve));
  port.close();
  if ("error" in answer) throw new Error(answer.error);
  return answer.result;
}
