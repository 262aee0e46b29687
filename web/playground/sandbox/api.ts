// The names that a program may use. Shared links depend on them, so none may
// ever be removed or change its meaning. The editor shows these comments.
import type { Matrix, OpenOptions, ReadOptions, ReadResult, Tilemat } from "tilemat";
import type { PlotOptions, Series, ShowOptions, SliderRange, Values } from "./output-options.js";

export interface Playground {
  /** The open device that the picker names. It makes matrices, and has `linalg`, `blas`, `fft` and `io`. */
  tm: Tilemat;
  /** Opens a further device, such as `{ device: "cpu" }`. */
  open(options?: OpenOptions): Promise<Tilemat>;
  /**
   * Shows a matrix, an object of named numbers, or any other value as text. Options: `title`,
   * `as` ("table", "heatmap", "plot" or "image"), `range`, `header` and `rowNames`. It replaces
   * the output with the same title. Await it in a loop to animate.
   */
  show(value: unknown, options?: ShowOptions): Promise<void>;
  /**
   * Plots a vector, a series `{ x, y, name, as }` or an array of series; `as` is "line" or
   * "points". Options: `title`, `xLabel`, `yLabel`, `logX` and `logY`. It replaces the output
   * with the same title.
   */
  plot(series: Values | Series | readonly Series[], options?: PlotOptions): Promise<void>;
  /**
   * Shows a slider over `{ min, max, step, value }`, and calls `onChange` now and whenever it
   * moves, one call at a time. It resolves after the first call.
   */
  slider(title: string, range: SliderRange, onChange: (value: number) => unknown): Promise<void>;
  /**
   * Reads an added file as a matrix, with the options of `tm.io.read`. The matrix has the file's
   * `header` and `rowNames`. An image gives its brightness from 0 to 1, or with `channels: "rgb"`
   * a batch of its colours; `maxSide` shrinks it.
   */
  load(file: string | File, options?: LoadOptions): Promise<LoadedMatrix>;
  /** The files that were added to the page, the latest last. */
  files: readonly File[];
}

/** Options of `load`. An image takes `type` and the three that are added here, and any other file all but those three. */
export interface LoadOptions extends ReadOptions {
  /** Gives one channel of an image, in place of its brightness. */
  channel?: "red" | "green" | "blue" | "alpha";
  /** Reads an image as `tm.fromPixels` does: "rgb" and "rgba" give a batch with a member for each channel. Without alpha, it lies on white. */
  channels?: "gray" | "rgb" | "rgba";
  /** Shrinks an image, with a filter and in proportion, until no side has more pixels than this. */
  maxSide?: number;
}

/** A matrix with the names from its file. What is computed from it has none. */
export type LoadedMatrix = Matrix & Pick<ReadResult, "header" | "rowNames" | "rowNamesHeader" | "columns">;
