// The page "Check this device": it starts and stops the worker, and shows what that finds.
import { byId, html } from "../../playground/dom.js";
import type { Measurement, Update } from "./protocol.js";

const device = byId("device", HTMLSelectElement);
const start = byId("start", HTMLButtonElement);
const stop = byId("stop", HTMLButtonElement);
const progress = byId("progress", HTMLProgressElement);
const verdict = byId("verdict", HTMLElement);
const measurements = byId("measurements", HTMLElement);
const report = byId("report", HTMLElement);
const copied = byId("copied", HTMLElement);

/** The check that is under way, and what it has found so far. */
let current: { worker: Worker; device: string; onGPU: boolean; failures: number; lines: string[] } | undefined;

function begin(): void {
  const worker = new Worker("check-worker.js", { type: "module" });
  current = { worker, device: "", onGPU: false, failures: 0, lines: [] };
  worker.onmessage = ({ data }: MessageEvent<Update>) => {
    if (current?.worker === worker) receive(data, current);
  };
  worker.onerror = (event) => {
    end("failed", `The check could not finish: ${event.message || "its script cannot be loaded"}.`);
  };
  worker.postMessage(device.value);
  measurements.replaceChildren();
  progress.removeAttribute("value");
  copied.textContent = "";
  showState("running", "Opening the device…");
  stop.focus();
}

function receive(update: Update, found: NonNullable<typeof current>): void {
  switch (update.kind) {
    case "progress":
      progress.value = update.fraction;
      // A screen reader would repeat a text that is set again.
      if (verdict.textContent !== `${update.step}…`) verdict.textContent = `${update.step}…`;
      break;
    case "checked":
      found.device = update.device;
      found.onGPU = update.onGPU;
      found.failures += update.failures;
      found.lines.push(update.report, "");
      break;
    case "measured":
      if (!update.measurement.correct) found.failures++;
      found.lines.push(showMeasurement(update.measurement));
      break;
    case "finished":
      if (found.failures === 0) end("passed", `Passed: every result on ${found.device} is correct.${found.onGPU ? "" : " No GPU was tested."}`);
      else end("failed", `Failed: ${found.failures} of the checks went wrong on ${found.device}. The report names them.`);
      break;
    case "failed":
      end("failed", `The check could not finish: ${update.message}.`);
  }
}

/** Adds a row to the table, and returns the line for the report. */
function showMeasurement({ work, n, milliseconds, gflops, error, correct }: Measurement): string {
  const rounded = (x: number) => String(Number(x.toPrecision(3)));
  const [size, time, speed, result] = [`${n}×${n}`, rounded(milliseconds), rounded(gflops), correct ? "correct" : "WRONG"] as const;
  measurements.append(html("tr", {}, html("th", { scope: "row" }, work), ...[size, time, speed, result].map((text) => html("td", {}, text))));
  byId("benchmark", HTMLElement).hidden = false;
  return `${work}, ${size}: ${time} ms, ${speed} GFLOP/s, ${result} (relative error ${error.toExponential(1)})`;
}

function end(state: "passed" | "failed" | "stopped", summary: string): void {
  if (!current) return;
  current.worker.terminate();
  // The self-test's own report names the browser.
  const details = current.lines.length > 0 ? current.lines : [`browser: ${navigator.userAgent}`];
  report.textContent = [summary, "", ...details].join("\n").trimEnd();
  current = undefined;
  const hadFocus = document.activeElement === stop;
  showState(state, summary);
  if (hadFocus) start.focus();
}

function showState(state: "running" | "passed" | "failed" | "stopped", text: string): void {
  const running = state === "running";
  document.body.dataset.state = state;
  verdict.textContent = text;
  start.disabled = device.disabled = running;
  stop.disabled = progress.hidden = !running;
  byId("benchmark", HTMLElement).hidden = measurements.childElementCount === 0;
  byId("report-section", HTMLElement).hidden = running;
}

async function copyReport(): Promise<void> {
  try {
    await navigator.clipboard.writeText(report.textContent);
    copied.textContent = "Copied.";
  } catch {
    getSelection()?.selectAllChildren(report);
    copied.textContent = "It is selected: copy it.";
  }
}

start.onclick = begin;
stop.onclick = () => {
  end("stopped", "Stopped before the end.");
};
byId("copy", HTMLButtonElement).onclick = copyReport;
