// Turns the arrays that callers have into elements of a matrix's type.
import { bytesForGo, checkLength, checkShape, classOf, elementAt, holds, numbersPerElement, tabulate } from "./elements.js";
import { TilematError, badArgument } from "./errors.js";
import type { DataOf, ElementType } from "./types.js";

/** Reports whether a value is an array or a typed array. @internal */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Returns the type that an array has unless another is asked for: for a typed array, one that holds its values. @internal */
export function typeOfData(data: unknown): ElementType {
  const kind = classOf(data) ?? "Float32";
  if (/64|Uint32/.test(kind)) return "float64";
  return kind.startsWith("Float") ? (kind.slice(0, 7).toLowerCase() as ElementType) : "int32";
}

/**
 * Returns, for Go, the elements of an array, rounded to a type. Complex ones are `interleaved`, or one to
 * each place. Unless the type was `asked` for, a typed array must lose nothing.
 * @internal
 */
export function convert(operation: string, type: ElementType, data: ArrayLike<unknown>, asked: boolean, interleaved: boolean, cols = 1): Uint8Array {
  const parts = numbersPerElement(type) === 2 && interleaved ? (type === "complex64" ? "float32" : "float64") : type;
  if (numbersPerElement(parts) === 1) {
    if (holds(data, parts)) return bytesForGo(operation, parts, data as DataOf<ElementType>);
    if (!asked) checkLossless(operation, parts, data);
  }
  // The columns serve only to place a bad element in a message.
  const width = parts === type && cols > 0 && data.length % cols === 0 ? cols : 1;
  return tabulate(operation, parts, data.length / width, width, (i, j) => elementAt(data, i * width + j));
}

/** The greatest integer up to which a type holds all. An int32 is checked as it is rounded. */
const exactUpTo: Partial<Record<ElementType, number>> = { float16: 2 ** 11, float32: 2 ** 24, float64: 2 ** 53 };

function checkLossless(operation: string, type: ElementType, data: ArrayLike<unknown>): void {
  const kind = classOf(data);
  if (!kind) return;
  const limit = exactUpTo[type] ?? Infinity;
  const lossy = kind.startsWith("Float")
    ? type === "int32" || kind === "Float64Array"
    : (data as Int32Array).some((value) => value > limit || value < -limit);
  if (lossy) {
    const way = type === "int32" ? "pass an Int32Array, or " : "";
    throw new TilematError("type", `${operation}: ${type} may not hold the values of this ${kind}: ${way}round them with tm.fromData(rows, cols, data, { type: "${type}" })`);
  }
}

/** Returns, for Go, the row-major data of `count` matrices of a type and shape. @internal */
export function convertData(operation: string, type: ElementType, asked: boolean, data: unknown, rows: number, cols: number, count = 1): Uint8Array {
  if (!isList(data)) throw badArgument(operation, "an array or a typed array", data);
  checkShape(operation, rows, cols);
  const elements = count * rows * cols;
  const interleaved = !Array.isArray(data) || (data.length !== elements && typeof data[0] === "number");
  const bytes = convert(operation, type, data, asked, interleaved, cols);
  checkLength(operation, type, rows, cols, count, data.length, interleaved);
  return bytes;
}
