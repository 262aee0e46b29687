// How each series of a plot looks. Eight colours in four patterns make as many styles as there may be series.
import { svg } from "../dom.js";
import type { Point, Trace } from "./trace.js";

/** How many colours the style sheet has for series. */
const colourCount = 8;

/** The dashes of a line, and the shape of a dot as a path from its centre. A stroke of no length with round ends is a disc. */
const patterns = [
  { dashes: "none", shape: "h0", shapeWidth: 6 },
  { dashes: "7 5", shape: "m-3 -3h6v6h-6z", shapeWidth: 1.5 },
  { dashes: "0.1 4.5", shape: "m0 -4l4 7h-8z", shapeWidth: 1.5 },
  { dashes: "9 5 0.1 5", shape: "m-4 0h8m-4 -4v8", shapeWidth: 1.5 },
] as const;

const cross = "m-3 -3l6 6m0 -6l-6 6";

/** Returns the drawing of the series with an index. */
export function drawSeries(index: number, { lines, dots, offScale }: Pick<Trace, "lines" | "dots" | "offScale">): SVGElement {
  const { dashes, shape, shapeWidth } = patterns[Math.floor(index / colourCount)] ?? patterns[0];
  const at = ({ left, top }: Point) => `${left.toFixed(1)} ${top.toFixed(1)}`;
  const marks = (points: Point[], mark: string) => points.map((point) => `M${at(point)}${mark}`).join("");
  const path = (name: string, d: string, width: number, dashArray = "none") =>
    d ? [svg("path", { class: name, d, "stroke-width": width, "stroke-dasharray": dashArray })] : [];
  return svg(
    "g",
    { class: `series series-${index % colourCount}` },
    ...path("line", lines.map((line) => `M${line.map(at).join("L")}`).join(""), 2, dashes),
    ...path("dots", marks(dots, shape), shapeWidth),
    ...path("off-scale", marks(offScale, cross), 1.5),
  );
}

/** Returns the sample of a series for the legend. */
export function drawSample(index: number, { lines, dots }: Trace): SVGElement {
  const at = (left: number) => ({ index: 0, left, top: 6 });
  const sample = { lines: lines.length > 0 ? [[at(1), at(27)]] : [], dots: dots.length > 0 || lines.length === 0 ? [at(14)] : [], offScale: [] };
  return svg("svg", { width: 28, height: 12, "aria-hidden": "true" }, drawSeries(index, sample));
}
