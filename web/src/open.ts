import { TilematError, badArgument } from "./errors.js";
import { Matrix } from "./matrix.js";
import { nodeGPU } from "./node-gpu.js";
import { warnOfUnknown } from "./options.js";
import { Runtime } from "./runtime.js";
import { Session } from "./session.js";
import { Tilemat } from "./tilemat.js";
import type { Candidate, WasmSource, WebGPU } from "./types.js";
import { cannotStart } from "./wasm-file.js";

/** Options of {@link devices}. */
export interface DevicesOptions {
  /** Stands in for `navigator.gpu`. In Node, it is what the `webgpu` package's `create` returns. */
  gpu?: WebGPU<"GPU"> | undefined;
  /** Where tilemat.wasm is, if not beside the package's script. It is loaded once, by the first call. */
  wasm?: WasmSource | undefined;
}

/** Options of {@link open}. */
export interface OpenOptions extends DevicesOptions {
  /**
   * A device named here is used or refused, never swapped. Without one, a
   * hardware GPU is taken if there is one, and else the CPU.
   * In Node, "webgpu" uses the `webgpu` package, if that is installed.
   */
  device?: "webgpu" | "cpu" | (string & {}) | undefined;
  /** A device of the caller's to compute on, under its limits. Closing tilemat does not destroy it. */
  gpuDevice?: WebGPU<"GPUDevice"> | undefined;
  /** Keeps to WebGPU's default limits and no optional feature, as on a cheap phone. */
  defaultLimits?: boolean | undefined;
  /** Measures device time for the profile, at some cost in speed. */
  timing?: boolean | undefined;
  /** The text that `tune` gave, to use in place of what it stored. One that is damaged, or for another device, is ignored. */
  tuning?: string | null | undefined;
}

/** Opens a device. Any number may be open at once. */
export async function open(options: OpenOptions = {}): Promise<Tilemat> {
  const session = await enter("open", options);
  try {
    const [handle, info, gpuDevice] = await session.start<[number, Tilemat["device"], Tilemat["gpuDevice"]]>(
      "open",
      undefined,
      options.device ?? "",
      ...deviceArguments(options, options.gpu ?? (asksForWebGPU(options) ? nodeGPU() : undefined)),
    );
    session.device = handle;
    session.onCPU = info.backend === "cpu";
    return new Tilemat(session, info, gpuDevice);
  } catch (error) {
    session.close();
    throw error;
  }
}

/** Lists the devices, best first, and says why each but the first is passed over. */
export async function devices(options: DevicesOptions = {}): Promise<Candidate[]> {
  const session = await enter("devices", options);
  try {
    return await session.start("devices", undefined, ...deviceArguments(options, options.gpu));
  } finally {
    session.close();
  }
}

/** The options that both `open` and `devices` act on. */
const sharedOptions = ["gpu", "gpuDevice", "defaultLimits", "timing", "tuning", "wasm"];

async function enter(operation: string, options: unknown): Promise<Session> {
  if (typeof options !== "object" || !options) throw badArgument(operation, 'options, such as { device: "cpu" }', options);
  warnOfUnknown(operation, options, operation === "open" ? ["device", ...sharedOptions] : sharedOptions);
  const { gpu, gpuDevice, device, wasm } = options as OpenOptions;
  if (gpu && !("requestAdapter" in Object(gpu))) throw badArgument(operation, "a GPU, such as navigator.gpu", gpu);
  if (gpuDevice && !("createBuffer" in Object(gpuDevice))) throw badArgument(operation, "a GPUDevice", gpuDevice);
  if (gpuDevice && device === "cpu") {
    throw new TilematError("argument", `${operation}: the cpu device cannot use a gpuDevice`);
  }
  const runtime = await Runtime.enter(wasm).catch((cause: unknown) => cannotStart(operation, "tilemat.wasm", cause));
  return new Session(runtime, (...parts) => new Matrix(...parts));
}

/** Only a program that names WebGPU loads Node's package for it: installing that must not move others off the CPU. */
function asksForWebGPU({ device, gpuDevice }: OpenOptions): boolean {
  return !gpuDevice && typeof device === "string" && /^webgpu(:|$)/.test(device);
}

/** Gives what deviceOptions in wasm/device.go reads. */
function deviceArguments(options: OpenOptions, gpu: unknown): unknown[] {
  return [gpu, options.gpuDevice, options.defaultLimits, options.timing, options.tuning ?? undefined];
}
