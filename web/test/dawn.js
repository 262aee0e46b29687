// WebGPU in Node, for the tests and the benchmarks.
import { existsSync } from "node:fs";

// Dawn refuses Mesa's software GPU, but takes the one that comes with Chromium.
const swiftShader = ["/usr/lib/chromium", "/usr/lib64/chromium", "/opt/google/chrome"]
  .map((folder) => `${folder}/vk_swiftshader_icd.json`)
  .find(existsSync);

/** Returns Dawn's stand-in for navigator.gpu, on a real GPU if there is one. */
export async function dawn() {
  const { create } = await import("webgpu");
  if (swiftShader && !process.env.VK_ICD_FILENAMES && !existsSync("/dev/dri") && !existsSync("/dev/nvidiactl")) {
    process.env.VK_ICD_FILENAMES = swiftShader;
  }
  process.env.XDG_RUNTIME_DIR ??= "/"; // Vulkan's loader complains without it
  const gpu = create([]);
  if (!(await gpu.requestAdapter())) throw new Error("Dawn finds no adapter");
  return gpu;
}
