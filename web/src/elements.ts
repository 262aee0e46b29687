import { TilematError, badArgument, indexOfChoice } from "./errors.js";
import { warnOfUnknown } from "./options.js";
import type { Complex, DataOf, ElementType, ReadData, Scalar, TypeOptions } from "./types.js";
import { warnOnce } from "./warnings.js";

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

const typeNames = ["type"];

/** Returns the type that options ask for, if any. They may have no others than `names`. @internal */
export function typeOption(operation: string, options: unknown, names = typeNames): ElementType | undefined {
  // A bare "float64" is an easy slip, which must not give float32.
  if (options !== undefined && typeof options !== "object") throw badArgument(operation, "options, such as { type: ... }", options);
  return (warnOfUnknown(operation, options, names) as TypeOptions<ElementType> | null | undefined)?.type;
}

/** Returns how many numbers stand for one element. @internal */
export function numbersPerElement(type: ElementType): 1 | 2 {
  return type === "complex64" || type === "complex128" ? 2 : 1;
}

/** Returns an array for so many elements. @internal */
export function allocate<T extends ElementType>(operation: string, type: T, elements: number): ReadData<T> {
  return construct(operation, arrayClasses[type], elements * numbersPerElement(type)) as ReadData<T>;
}

function construct(operation: string, arrayClass: new (length: number) => DataOf<ElementType>, length: number) {
  try {
    return new arrayClass(length);
  } catch (cause) {
    throw new TilematError("tooLarge", `${operation}: JavaScript cannot make an array of ${length} numbers`, { cause });
  }
}

/** Names a typed array's class. Unlike instanceof, it also knows those of other frames. @internal */
export function classOf(data: unknown): string | undefined {
  return ArrayBuffer.isView(data) ? (Reflect.get(data, Symbol.toStringTag) as string) : undefined;
}

/** Reports whether `data` is the kind of array that holds elements of a type. @internal */
export function holds(data: unknown, type: ElementType): boolean {
  return classOf(data) === arrayClasses[type].name;
}

/** Returns element k of an array, with a number for a 64-bit integer. @internal */
export function elementAt(list: ArrayLike<unknown>, k: number): unknown {
  const value = list[k];
  return typeof value === "bigint" && ArrayBuffer.isView(list) ? Number(value) : value;
}

/** Throws unless `data` is the array that holds `count` matrices of this type and shape. @internal */
export function checkData(operation: string, type: ElementType, rows: number, cols: number, data: DataOf<ElementType>, count: number): void {
  const { name } = arrayClasses[type];
  const given = classOf(data);
  if (!given) throw badArgument(operation, `a ${name}`, data);
  if (given !== name) throw new TilematError("type", `${operation}: ${type} elements travel in a ${name}, not in a ${given}`);
  checkLength(operation, type, rows, cols, count, data.length, true);
}

/** Throws unless an array of the given length fills `count` matrices. Complex elements take two places if `interleaved`. @internal */
export function checkLength(operation: string, type: ElementType, rows: number, cols: number, count: number, given: number, interleaved: boolean): void {
  const length = count * rows * cols * (interleaved ? numbersPerElement(type) : 1);
  if (given !== length) {
    const what = count === 1 ? `${rows}×${cols} ${type} matrix` : `batch of ${count} ${rows}×${cols} ${type} matrices`;
    throw new TilematError("shape", `${operation}: a ${what} takes ${length} numbers, and the data has ${given}`);
  }
}

/** @internal */
export function checkShape(operation: string, rows: number, cols: number): void {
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

/** The least magnitudes that round to infinity. */
const overflows = { float16: 65520, float32: 2 ** 128 - 2 ** 103, complex64: 2 ** 128 - 2 ** 103, float64: Infinity, complex128: Infinity, int32: Infinity };

function warnOfOverflow(operation: string, type: ElementType, value: number, overflow: number): void {
  if (Math.abs(value) >= overflow && Number.isFinite(value)) warnOnce(`${operation}: a value is too large for ${type}, and becomes infinite`);
}

/** Returns elements in the form that Go takes them in: see wasm/transfer.go. @internal */
export function bytesForGo(operation: string, type: ElementType, data: DataOf<ElementType>): Uint8Array {
  if (type !== "float16") return bytesOf(data);
  const doubles = new Float64Array(data);
  for (const value of doubles) warnOfOverflow(operation, type, value, overflows.float16);
  return bytesOf(doubles);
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
  const overflow = overflows[type];
  for (let i = 0, at = 0; at < data.length; i++) {
    for (let j = 0; j < cols; j++) {
      const value = element(i, j);
      if (typeof value === "number") {
        warnOfOverflow(operation, type, value, overflow);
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

/** Splits a seed into its low and high 32 bits. Without one, it makes one up. @internal */
export function seedWords(operation: string, seed: number | bigint = Math.floor(Math.random() * 2 ** 53)): [number, number] {
  const whole = typeof seed === "bigint" || Number.isInteger(seed) ? BigInt(seed) : -1n;
  if (whole !== BigInt.asUintN(64, whole)) throw badArgument(operation, "a seed from 0 to 2⁶⁴−1", seed);
  return [Number(whole & 0xffffffffn), Number(whole >> 32n)];
}
