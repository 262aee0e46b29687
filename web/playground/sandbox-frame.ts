// The page's end of sandbox.html. A frame gives no sign when it fails to load, or when a
// program crashes its process, so it is asked before each worker whether it is there.
import { html } from "./dom.js";

/** The wait for an answer goes in steps, so that a pause of the page itself does not use it up. */
const waitSteps = 12;
const millisecondsPerStep = 250;

let frame: HTMLIFrameElement | undefined;
let lastCheck: Promise<unknown> = Promise.resolve();

/** Resolves once there is a frame that answers, and makes a new one if need be. */
export function readyFrame(): Promise<void> {
  const check = lastCheck.then(async () => {
    if (frame && (await answers())) return;
    await loadFrame();
    if (await answers()) return;
    frame?.remove();
    frame = undefined;
    throw new Error("it does not answer");
  });
  lastCheck = check.catch(() => undefined);
  return check;
}

/** Starts a worker in place of the last, and hands it a port. */
export function startWorker(script: string, port: MessagePort): void {
  post({ kind: "start", script }, [port]);
}

export function stopWorker(): void {
  post({ kind: "stop" });
}

/** A message to the frame. It answers "ping" on the port that comes with it. */
export type FrameOrder = { kind: "ping" } | { kind: "start"; script: string } | { kind: "stop" };

function post(order: FrameOrder, ports: MessagePort[] = []): void {
  // An opaque origin has no name to address it by.
  frame?.contentWindow?.postMessage(order, "*", ports);
}

function loadFrame(): Promise<unknown> {
  return new Promise((onload) => {
    frame?.remove();
    frame = html("iframe", { hidden: true, title: "Sandbox", src: "sandbox.html", onload });
    frame.sandbox.add("allow-scripts");
    document.body.append(frame);
  });
}

function answers(): Promise<boolean> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    const settle = (answered: boolean) => {
      clearInterval(timer);
      port1.close();
      resolve(answered);
    };
    let steps = 0;
    const timer = setInterval(() => {
      if (++steps === waitSteps) settle(false);
    }, millisecondsPerStep);
    port1.onmessage = () => {
      settle(true);
    };
    post({ kind: "ping" }, [port2]);
  });
}
