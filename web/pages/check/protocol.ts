/** The time of one piece of work, at the largest size that was quick. */
export interface Measurement {
  work: string;
  /** The matrices are n×n. */
  n: number;
  milliseconds: number;
  gflops: number;
  /** The largest relative error in the elements that were checked. */
  error: number;
  correct: boolean;
}

/** What the worker tells the page. The page sends it only the name of a device. */
export type Update =
  | { kind: "progress"; step: string; fraction: number }
  | { kind: "checked"; device: string; onGPU: boolean; failures: number; report: string }
  | { kind: "measured"; measurement: Measurement }
  | { kind: "finished" }
  | { kind: "failed"; message: string };
