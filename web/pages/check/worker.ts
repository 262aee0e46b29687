// Runs the self-test and the benchmark off the page's thread. The page ends it to stop them.
import { open } from "tilemat";
import { measure, workloads } from "./benchmark.js";
import type { Update } from "./protocol.js";

function tell(update: Update): void {
  postMessage(update);
}

async function checkDevice(device: string): Promise<void> {
  const tm = await open({ device });
  const { name, kind, passedOver } = tm.device;
  const { failures, report } = await tm.check({
    onProgress(done, total) {
      tell({ kind: "progress", step: `Self-test on ${name}`, fraction: done / total });
    },
  });
  const reasons = passedOver.map((other) => `not used: ${other.name}: ${other.reason}`);
  const onGPU = kind !== "CPU";
  tell({
    kind: "checked",
    device: onGPU ? `${name} (${kind})` : name,
    onGPU,
    failures: failures.length,
    report: [report.trimEnd(), ...reasons].join("\n"),
  });
  for (const [i, workload] of workloads.entries()) {
    tell({ kind: "progress", step: `Benchmark: ${workload.name}`, fraction: i / workloads.length });
    tell({ kind: "measured", measurement: await measure(tm, workload) });
  }
  tm.close();
  tell({ kind: "finished" });
}

onmessage = ({ data }: MessageEvent<string>) => {
  checkDevice(data).catch((error: unknown) => {
    tell({ kind: "failed", message: error instanceof Error ? error.message : String(error) });
  });
};
