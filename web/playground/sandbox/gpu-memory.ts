// Bounds the GPU memory that a program takes while it awaits nothing.
//
// Such a program hears of no error, and its garbage is never collected, so a loop that makes
// matrices would ask for more for ever. The browser works off those requests even after Stop,
// until its GPU process runs out of memory and dies, and the next run finds no GPU.

const GiB = 2 ** 30;
/** WebGPU does not tell a GPU's size. The bound on hardware is above any, so that it refuses no program that could finish. */
const maxGrowth = { hardware: 256 * GiB, software: GiB };
/** About what a buffer costs the browser, however small it is. */
const leastBytes = 8 << 10;
/** A few huge matrices are no loop, so none counts for more of the bound than this. */
const largestShare = 1 / 8;

/** What has been allocated, less what was freed, since the event loop last ran. */
let growth = 0;
let counting = false;

function count(bytes: number): void {
  growth += bytes;
  if (counting) return;
  counting = true;
  setTimeout(() => ([growth, counting] = [0, false]));
}

/** Makes allocations past the bound throw, which the library reports as a lack of memory. Call it before opening a device. */
export function limitGPUMemory(): void {
  if (!("GPUDevice" in globalThis)) return;
  /* eslint-disable @typescript-eslint/unbound-method -- they are called with their objects below */
  const { createBuffer } = GPUDevice.prototype;
  const { destroy } = GPUBuffer.prototype;
  /* eslint-enable @typescript-eslint/unbound-method */
  const limits = new WeakMap<GPUDevice, number>();
  const counted = new WeakMap<GPUBuffer, number>();

  GPUDevice.prototype.createBuffer = function (descriptor) {
    const limit = limits.get(this) ?? limitOf(this);
    limits.set(this, limit);
    const bytes = Math.min(Math.max(descriptor.size, leastBytes), limit * largestShare);
    if (growth + bytes > limit) throw new RangeError(`the playground allows ${limit / GiB} GiB of new matrices between awaits`);
    const buffer = createBuffer.call(this, descriptor);
    count(bytes);
    counted.set(buffer, bytes);
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    count(-(counted.get(this) ?? 0));
    destroy.call(this);
  };
}

function limitOf(device: GPUDevice): number {
  const info = device.adapterInfo as GPUAdapterInfo | undefined;
  return info?.isFallbackAdapter || info?.architecture === "swiftshader" ? maxGrowth.software : maxGrowth.hardware;
}
