import { TilematError, badArgument, indexOfChoice } from "./errors.js";
import type { Complex, DataOf, ElementType, Scalar, TypeOptions } from "./types.js";

/** In the order of Go's driver.DTypes. @internal */
export const elementTypes = ["float32", "float64", "complex64", "complex128", "int32", "float16"] as const;

const arrayClasses = {
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  int32: Int32Array,
  float16: Float32Array,
} as const;

/** Returns the number by which Go knows a type. @internal */
export function typeNumber(operation: string, type: ElementType): number {
  return indexOfChoice(operation, elementTypes, type);
}

/** Returns the type that options ask for, if any. @internal */
export function typeOption(operation: string, options: unknown): ElementType | undefined {
  // A bare "float64" is an easy slip, which must not give float32.
  if (options !== undefined && typeof options !== "object") throw badArgument(operation, "options, such as { type: ... }", options);
  return (options as TypeOptions<ElementType> | null | undefined)?.type;
}

/** Returns how many numbers stand for one element. @internal */
export function numbersPerElement(type: ElementType): 1 | 2 {
  return type === "complex64" || type === "complex128" ? 2 : 1;
}

/** Returns an array for so many elements. @internal */
export function allocate<T extends ElementType>(operation: string, type: T, elements: number): DataOf<T> {
  return construct(operation, arrayClasses[type], elements * numbersPerElement(type)) as DataOf<T>;
}

function construct(operation: string, arrayClass: new (length: number) => DataOf<ElementType>, length: number) {
  try {
    return new arrayClass(length);
  } catch (cause) {
    throw new TilematError("tooLarge", `${operation}: JavaScript cannot make an array of ${length} numbers`, { cause });
  }
}

/** Names a typed array's class. Unlike instanceof, it also knows those of other frames. */
function classOf(data: unknown): unknown {
  return ArrayBuffer.isView(data) ? Reflect.get(data, Symbol.toStringTag) : undefined;
}

/** Returns the type that an array has unless another is asked for. @internal */
export function typeOfData(operation: string, data: unknown): ElementType {
  const type = elementTypes.find((candidate) => arrayClasses[candidate].name === classOf(data));
  if (!type) throw badArgument(operation, "a Float32Array, a Float64Array or an Int32Array", data);
  return type;
}

/** Throws unless `data` is the array that holds `count` matrices of this type and shape. @internal */
export function checkData(operation: string, type: ElementType, rows: number, cols: number, data: DataOf<ElementType>, count = 1): void {
  const given = typeOfData(operation, data);
  const { name } = arrayClasses[type];
  if (classOf(data) !== name) {
    throw new TilematError("type", `${operation}: ${type} elements travel in a ${name}, not in a ${arrayClasses[given].name}`);
  }
  checkShape(operation, rows, cols);
  const length = count * rows * cols * numbersPerElement(type);
  if (data.length !== length) {
    const what = count === 1 ? `${rows}×${cols} ${type} matrix` : `batch of ${count} ${rows}×${cols} ${type} matrices`;
    throw new TilematError("shape", `${operation}: a ${what} takes ${length} numbers, and the data has ${data.length}`);
  }
}

function checkShape(operation: string, rows: number, cols: number): void {
  for (const size of [rows, cols]) if (!Number.isSafeInteger(size)) throw badArgument(operation, "an integer", size);
  if (rows < 0 || cols < 0) throw new TilematError("shape", `${operation}: ${rows}×${cols} has a negative dimension`);
}

/** Views a whole buffer as the array that holds elements of a type. @internal */
export function viewAs(type: ElementType, buffer: ArrayBuffer): DataOf<ElementType> {
  return new arrayClasses[type](buffer);
}

/** Views an array's memory. @internal */
export function bytesOf(data: ArrayBufferView): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** Returns elements in the form that Go takes them in: see wasm/transfer.go. @internal */
export function bytesForGo(type: ElementType, data: DataOf<ElementType>): Uint8Array {
  return bytesOf(type === "float16" && !(data instanceof Float64Array) ? new Float64Array(data) : data);
}

/** Returns, for Go, the elements that `element` gives, rounded to the type. @internal */
export function tabulate(
  operation: string,
  type: ElementType,
  rows: number,
  cols: number,
  element: (i: number, j: number) => unknown,
): Uint8Array {
  checkShape(operation, rows, cols);
  const complex = numbersPerElement(type) === 2;
  const data = construct(operation, type === "float16" ? Float64Array : arrayClasses[type], rows * cols * numbersPerElement(type));
  for (let i = 0, at = 0; at < data.length; i++) {
    for (let j = 0; j < cols; j++) {
      const value = element(i, j);
      if (typeof value === "number") {
        data[at++] = type === "int32" ? nearestInt32(operation, value, i, j) : value;
        if (complex) at++;
      } else if (complex && isComplex(value)) {
        data[at++] = value.re;
        data[at++] = value.im;
      } else {
        throw badArgument(operation, `a number${complex ? " or { re, im }" : ""} at (${i}, ${j})`, value);
      }
    }
  }
  return bytesOf(data);
}

/** An Int32Array would truncate, and wrap what is out of range. */
function nearestInt32(operation: string, value: number, i: number, j: number): number {
  const up = Math.round(value);
  const nearest = up - value === 0.5 && up % 2 !== 0 ? up - 1 : up; // ties go to even, as in every other type
  if (nearest !== (nearest | 0)) throw new TilematError("type", `${operation}: ${value} at (${i}, ${j}) does not fit an int32`);
  return nearest;
}

/** @internal */
export function isComplex(value: unknown): value is Complex {
  const { re, im } = (value ?? {}) as { re?: unknown; im?: unknown };
  return typeof re === "number" && typeof im === "number";
}

/** Yields the elements that an array holds. @internal */
export function* elementsOf(type: ElementType, data: DataOf<ElementType>): Generator<Scalar<ElementType>, void> {
  if (numbersPerElement(type) === 1) yield* data;
  else for (let at = 0; at < data.length; at += 2) yield { re: data[at] ?? NaN, im: data[at + 1] ?? NaN };
}

/** Splits a seed into its low and high 32 bits. @internal */
export function seedWords(operation: string, seed: number | bigint): [number, number] {
  const whole = typeof seed === "bigint" || Number.isInteger(seed) ? BigInt(seed) : -1n;
  if (whole !== BigInt.asUintN(64, whole)) throw badArgument(operation, "a seed from 0 to 2⁶⁴−1", seed);
  return [Number(whole & 0xffffffffn), Number(whole >> 32n)];
}
