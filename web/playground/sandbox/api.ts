// The names that a program may use. Shared links depend on them, so none may
// ever be removed or change its meaning. The editor shows these comments.
import type { Matrix, OpenOptions, ReadOptions, Tilemat } from "tilemat";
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
   * Reads an added file as a matrix, with the options of `tm.io.read`. An image gives its
   * brightness from 0 to 1, or the `channel` "red", "green", "blue" or "alpha".
   */
  load(file: string | File, options?: LoadOptions): Promise<Matrix>;
  /** The files that were added to the page, the latest last. */
  files: readonly File[];
}

export interface LoadOptions extends ReadOptions {
  channel?: "red" | "green" | "blue" | "alpha";
}
