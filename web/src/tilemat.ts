import { Blas } from "./blas.gen.js";
import { Constructors } from "./constructors.js";
import { makePrintable } from "./display.js";
import { ExplicitScope } from "./explicit-scope.js";
import { FFT } from "./fft.js";
import { Linalg } from "./linalg.js";
import { IO } from "./io.js";
import { progressNames, waitNames, warnOfUnknown } from "./options.js";
import { makeDisposable } from "./resource.js";
import type { Scope } from "./scope.js";
import type { Session } from "./session.js";
import { runSolver, type SolverOptions } from "./solvers.js";
import { Sparse } from "./sparse.js";
import type { Candidate, DeviceCheck, DeviceInfo, Profile, TuneOptions, Tuning, WaitOptions, WebGPU } from "./types.js";

/** An open device, which makes matrices. Their type is float32 unless an option says otherwise. */
export class Tilemat extends Constructors {
  /** What the device is. `passedOver` says why `open` took no other, and is empty if it was given a name. */
  readonly device: DeviceInfo & { readonly passedOver: readonly Candidate[] };
  /** The GPUDevice that the work runs on, to share with a renderer; undefined on the CPU. */
  readonly gpuDevice: WebGPU<"GPUDevice"> | undefined;
  /** The BLAS routines. */
  readonly blas: Blas;
  /** The factorizations and solvers. */
  readonly linalg: Linalg;
  /** The Fourier transforms. */
  readonly fft: FFT;
  /** The sparse matrices and iterative solvers. */
  readonly sparse: Sparse;
  /** Reads and writes files: .npy, .npz, Matrix Market and delimited text. */
  readonly io: IO = new IO(this);

  /** @internal */
  constructor(session: Session, device: Tilemat["device"], gpuDevice: Tilemat["gpuDevice"]) {
    super(session);
    this.device = device;
    this.gpuDevice = gpuDevice;
    this.blas = new Blas(session);
    this.linalg = new Linalg(session);
    this.fft = new FFT(session);
    this.sparse = new Sparse(session);
    session.owner = this;
  }

  /**
   * Runs a synchronous function, then disposes every matrix that was made on
   * this device meanwhile, but for those that it returns (alone, or within
   * arrays and objects) or keeps. These pass to the scope around it, if any.
   * A read that has started may outlive the scope: return its promise.
   * For a scope that lasts across awaits, see {@link newScope}.
   */
  scope<R>(body: (scope: Scope) => R): R {
    return this.session.unproxied().scopes.run(body);
  }

  /** Returns an empty scope that lasts across awaits, until it is closed: declare it with `using`. */
  newScope(): ExplicitScope {
    return new ExplicitScope(this.session);
  }

  /** Resolves when all queued work is done. */
  wait(options?: WaitOptions): Promise<void> {
    return this.session.start("device.wait", warnOfUnknown("wait", options, waitNames));
  }

  /** Returns what the device has done, and the memory in use, without waiting. */
  profile(): Profile {
    return this.session.call("profile") as Profile;
  }

  /** Forgets all operations, and restarts the peak from what is live. */
  clearProfile(): void {
    this.session.call("clearProfile");
  }

  /**
   * Spends a few seconds on finding the product kernels that are fastest on this
   * GPU, and uses them from then on. Products may round differently afterwards.
   * On the CPU it does nothing.
   */
  tune(options?: TuneOptions): Promise<Tuning> {
    warnOfUnknown("tune", options, ["seconds", "store", ...progressNames]);
    return this.session.start("tune", options, options?.seconds, options?.store);
  }

  /**
   * Runs every family of kernels on this device and on the CPU, and compares the
   * results. It takes under a minute. A wrong result is a failure in what it
   * resolves to, not a rejection.
   */
  async check(options?: SolverOptions): Promise<DeviceCheck> {
    const { navigator } = globalThis as { navigator?: { userAgent?: string } };
    const found = {} as DeviceCheck;
    await runSolver(this.session, "check", options, {}, () => [navigator?.userAgent ?? "", found]);
    return found;
  }

  /** Releases the device and all its matrices. Pending reads reject. Closing twice does nothing. */
  close(): void {
    this.session.unproxied().close();
  }

  /** The same as {@link close}, for `using`. */
  declare [Symbol.dispose]: () => void;

  /** @internal */
  override toString(): string {
    return `${this.session.closed ? "closed " : ""}tilemat device on ${this.device.backend}: ${this.device.name}`;
  }

  /** @internal */
  toJSON(): DeviceInfo {
    return this.device;
  }
}

makeDisposable(Tilemat, (tm) => {
  tm.close();
});
makePrintable(Tilemat, "Tilemat");
