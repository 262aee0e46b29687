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

/** The script follows as a message, as the URL appears in every stack trace. */
const loader = "data:text/javascript,onmessage = (event) => (0, eval)(event.data)";

let worker: Worker | undefined;

// Only a sandboxed frame serves, so that nobody can borrow the site's origin by embedding it.
if (self.origin === "null") {
  onmessage = ({ source, data: script, ports }: MessageEvent<string>) => {
    if (source !== parent) return;
    worker?.terminate();
    if (ports.length === 0) return;
    worker = new Worker(loader);
    worker.postMessage(script);
    worker.postMessage(undefined, [...ports]);
  };
}
