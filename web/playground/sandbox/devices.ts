// Keeps devices open from one run to the next, for the sake of their compiled kernels.
//
// A program never holds a kept device itself. It gets a Tilemat of its own on the
// same device in Go, which is closed to it when the run ends. That takes the
// library's internals, which the sandbox's bundle shares.
import { Matrix, open, TilematError, type ErrorCode, type OpenOptions } from "tilemat";
import type { Resource } from "../../src/resource.js";
import { Session } from "../../src/session.js";
import { Tilemat } from "../../src/tilemat.js";
import type { ProgressOptions } from "../../src/types.js";
import type { DeviceChoice } from "../protocol.js";
import { blameCaller } from "./evaluate.js";
import { track } from "./pending.js";

/** The errors after which a device is not trusted with another run, even if the program catches them. */
const faults: readonly ErrorCode[] = ["outOfMemory", "deviceLost", "compile", "validation", "internal"];

const attemptsToReopen = 20;
const millisecondsBetweenAttempts = 500;

/** One run's use of a device. */
class RunSession extends Session {
  readonly lender: Tilemat;
  /** Every handle that the run was given. Go reuses the numbers, so they stay few. */
  readonly handles = new Set<number>();
  fault: TilematError | undefined;

  constructor(lender: Tilemat) {
    super(lender.session.runtime, (session, handle, ...shape) => {
      this.handles.add(handle);
      return new Matrix(session, handle, ...shape);
    });
    this.lender = lender;
    this.device = lender.session.device;
    this.owner = new Tilemat(this, structuredClone(lender.device), lender.gpuDevice);
    // Factorizations and sparse matrices are not made by the function above, but all of them come by here.
    const adopt = this.scopes.adopt.bind(this.scopes);
    this.scopes.adopt = (resource: Resource) => {
      this.handles.add(resource.handle);
      adopt(resource);
    };
  }

  override call(name: string, ...args: unknown[]): unknown {
    try {
      return super.call(name, ...args);
    } catch (error) {
      return this.#rethrow(error);
    }
  }

  override start<R>(name: string, options: ProgressOptions | undefined, ...args: unknown[]): Promise<R> {
    return this.follow(super.start<R>(name, options, ...args));
  }

  override follow<R>(work: Promise<R>): Promise<R> {
    // The errors of reads and solvers arise long after their calls.
    return blameCaller(track(work).catch((error: unknown) => this.#rethrow(error)));
  }

  #rethrow(error: unknown): never {
    if (error instanceof TilematError && faults.includes(error.code)) this.fault = error;
    throw error;
  }
}

/** Returns a text that is the same for options that open the same device, or undefined if there is no telling. */
function keyOf(options: unknown): string | undefined {
  if (typeof options !== "object" || !options) return undefined;
  const { device = "", timing = false, defaultLimits = false, gpu, gpuDevice, tuning } = options as OpenOptions;
  return (gpu ?? gpuDevice ?? tuning) ? undefined : JSON.stringify([device, timing, defaultLimits]);
}

/** The device that the picker names, and those that programs have opened. */
export class Devices {
  readonly #main: Tilemat;
  /** The further devices that no run is using, by the key of their options. */
  readonly #idle = new Map<string, Tilemat>();
  /** The present run's sessions. Those of further devices have a key if they can be kept. */
  readonly #sessions = new Map<RunSession, string | undefined>();
  #used = false;

  /** With `hadGPU`, it waits a while for a GPU that is gone: a stopped program may still hold its memory, or have crashed its process. */
  static async open(choice: DeviceChoice, hadGPU: boolean): Promise<Devices> {
    for (let attempt = 0; hadGPU && attempt < attemptsToReopen; attempt++) {
      const device = await open(choice).catch(() => undefined);
      if (device?.device.backend === "webgpu") return new Devices(device);
      device?.close();
      await new Promise((resolve) => setTimeout(resolve, millisecondsBetweenAttempts));
    }
    return new Devices(await open(choice));
  }

  private constructor(main: Tilemat) {
    this.#main = main;
  }

  /** Starts a run, and returns its `tm`. It rejects if a device has failed since the last. */
  async begin(): Promise<Tilemat> {
    if (this.#used) await Promise.all([this.#main, ...this.#idle.values()].map((device) => device.wait()));
    this.#used = true;
    return this.#lend(this.#main, undefined);
  }

  /** Opens a further device for the run, or takes one that an earlier run opened with the same options. */
  async openFurther(options: OpenOptions = {}): Promise<Tilemat> {
    const key = keyOf(options);
    const kept = key === undefined ? undefined : this.#idle.get(key);
    if (key !== undefined) this.#idle.delete(key);
    return this.#lend(kept ?? (await open(options)), key);
  }

  /** Reports whether any of the run's devices is compiling a kernel. */
  compiling(): boolean {
    return [...this.#sessions.keys()].some((session) => {
      try {
        return session.owner.profile().compiling > 0;
      } catch {
        return false; // It is closed or lost.
      }
    });
  }

  /** Frees all that the run made, none of which may be in use. It throws if the devices cannot serve another. */
  end(): void {
    const sessions = [...this.#sessions];
    this.#sessions.clear();
    for (const [{ fault, closed, lender }] of sessions) {
      if (fault) throw fault;
      if (closed && lender === this.#main) throw new Error("the program closed its device");
    }
    for (const [session, key] of sessions) {
      if (session.closed || session.lender === this.#main) continue;
      if (key === undefined || this.#idle.has(key)) session.close();
      else this.#idle.set(key, session.lender);
    }
    // A number that the run gave back may be a device's by now. Releasing a free one does nothing.
    const devices = new Set([this.#main, ...this.#idle.values()].map(({ session }) => session.device));
    for (const [session] of sessions) {
      session.closed = true;
      for (const handle of session.handles) if (!devices.has(handle)) session.runtime.release(handle, session.onCPU);
    }
  }

  #lend(device: Tilemat, key: string | undefined): Tilemat {
    device.clearProfile();
    const session = new RunSession(device);
    this.#sessions.set(session, key);
    return session.owner;
  }
}
