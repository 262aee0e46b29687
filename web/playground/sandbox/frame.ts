// The script of sandbox.html, which only starts and ends workers. Three things
// confine a program, and none needs a header from the host:
//
//   - It runs in a worker, so it has no DOM, and cannot navigate or open a window.
//   - Its origin is opaque, as this sandboxed frame's is, so it has no storage.
//   - A worker made from a data URL inherits the frame's policy, as do the workers
//     that it makes in turn, and that policy allows no request to anywhere.
//
// A blob URL would confine it too, but in an opaque origin Chromium takes such a
// worker for an insecure context, and gives it no WebGPU.
import { workerScript, type Notice } from "../protocol.js";
import type { FrameOrder } from "../sandbox-frame.js";

/**
 * The script follows as a message, as the URL appears in every stack trace. It takes over
 * the worker's messages, so if the port that comes next arrives here, it was damaged.
 */
const loader = 'data:text/javascript,onmessage = ({ data, ports: [port] }) => port ? port.postMessage(data) : (0, eval)(data)';

let worker: Worker | undefined;

// Only a sandboxed frame serves, so that nobody can borrow the site's origin by embedding it.
if (self.origin === "null") {
  onmessage = ({ source, data: order, ports }: MessageEvent<FrameOrder>) => {
    if (source !== parent) return;
    if (order.kind === "ping") {
      ports[0]?.postMessage(undefined);
      return;
    }
    worker?.terminate();
    if (order.kind === "stop") return;
    worker = new Worker(loader);
    worker.postMessage(order.script);
    worker.postMessage({ kind: "damaged", file: workerScript } satisfies Notice, [...ports]);
  };
}
