// Turns the arrays that describe a sparse matrix into the bytes that wasm/sparse.go takes.
import { convert, isList } from "./conversion.js";
import { bytesOf, checkLength, elementAt, holds, numbersPerElement, typeOption } from "./elements.js";
import { TilematError, badArgument } from "./errors.js";
import type { ElementType } from "./types.js";

/** @internal */
export function checkArray(operation: string, name: string, array: unknown): ArrayLike<unknown> {
  if (isList(array)) return array;
  throw badArgument(operation, `an array for ${name}`, array);
}

/** Returns the type that options ask for, or else float64 if any of the arrays is a Float64Array. @internal */
export function typeOfEntries(operation: string, arrays: unknown[], options: unknown): ElementType {
  return typeOption(operation, options) ?? (arrays.some((array) => holds(array, "float64")) ? "float64" : "float32");
}

/** An Int32Array would truncate, and wrap what is out of range. @internal */
export function indexBytes(operation: string, name: string, given: unknown): Uint8Array {
  if (holds(given, "int32")) return bytesOf(given as Int32Array);
  const list = checkArray(operation, name, given);
  const indices = new Int32Array(list.length);
  for (let k = 0; k < list.length; k++) {
    const index = elementAt(list, k);
    if (typeof index !== "number" || !Number.isInteger(index)) throw badArgument(operation, `an integer at position ${k} of ${name}`, index);
    if (index !== (index | 0)) throw new TilematError("index", `${operation}: index ${index} at position ${k} of ${name} is out of range`);
    indices[k] = index;
  }
  return bytesOf(indices);
}

/** Rounds values to a type. A typed array of complex ones is interleaved, as in fromData. @internal */
export function valueBytes(operation: string, type: ElementType, given: unknown): Uint8Array {
  const list = checkArray(operation, "the values", given);
  const interleaved = numbersPerElement(type) === 2 && ArrayBuffer.isView(given);
  if (interleaved) checkLength(operation, type, list.length >> 1, 1, 1, list.length, true);
  return convert(operation, type, list, true, interleaved);
}
