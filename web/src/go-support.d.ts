/** Go's wasm_exec.js, which web/build takes from the Go installation. */
declare module "go:support" {
  export interface Go {
    importObject: WebAssembly.Imports;
    exit: (code: number) => void;
    run(instance: WebAssembly.Instance): Promise<void>;
    /** Runs the goroutines that are ready, as Go's timers do. */
    _resume(): void;
  }

  /** The number in internal/version. */
  export const versionNumber: string;

  /** Runs the script with `scope` as its global object, and returns its class. */
  export function install(scope: object): new () => Go;
}
