// The arguments of show, plot and slider. As with api.ts, shared links depend on them.
import type { Matrix } from "tilemat";

/** A row or column of a real matrix, or an array of numbers. */
export type Values = Matrix | ArrayLike<number>;

export interface ShowOptions {
  title?: string;
  as?: "table" | "heatmap" | "plot" | "image";
  range?: readonly [low: number, high: number];
  header?: readonly string[];
  rowNames?: readonly string[];
}

export interface Series {
  y: Values;
  x?: Values;
  name?: string;
  as?: "line" | "points";
}

export interface PlotOptions {
  title?: string;
  xLabel?: string;
  yLabel?: string;
  logX?: boolean;
  logY?: boolean;
}

export interface SliderRange {
  min: number;
  max: number;
  step?: number;
  value?: number;
}
