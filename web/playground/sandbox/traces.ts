// Finds out whether a program may have left something in the worker that the next would
// notice. A false alarm costs only a new worker. These checks catch accidents, not malice.
import { Matrix, SparseMatrix, type Tilemat } from "tilemat";
import { ExplicitScope } from "../../src/explicit-scope.js";

/**
 * The globals that start nothing that outlasts a run, or only what the run's end takes
 * care of. Those on the last line are here as common words of comments and strings.
 */
const plainGlobals = `
  Object Array Number BigInt Boolean String Symbol Math JSON Date RegExp Promise Proxy Reflect Iterator Intl
  Map Set WeakMap WeakSet Error TypeError RangeError SyntaxError AggregateError NaN Infinity undefined
  ArrayBuffer DataView Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array
  BigInt64Array BigUint64Array Float16Array Float32Array Float64Array isFinite isNaN parseFloat parseInt
  DisposableStack AsyncDisposableStack SuppressedError
  AbortController Blob File TextDecoder TextEncoder URL atob btoa structuredClone queueMicrotask
  setTimeout setInterval clearTimeout clearInterval console performance fetch
  close name origin location when GPU
`.trim().split(/\s+/);

/** The worker's other globals, such as `Worker`, `navigator` and `self`, before any program has added to them. */
const otherGlobals = new Set<string>();
for (let owner: unknown = globalThis; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
  for (const name of Object.getOwnPropertyNames(owner)) otherGlobals.add(name);
}
for (const name of [...plainGlobals, "constructor"]) otherGlobals.delete(name);

/** A word that does not follow the dot of a member. */
const freeWord = /(?<![\w$]|[^.]\.)[\w$]+/g;
/** Tuning changes a device for good, and the rest lead to work that nothing here can see. */
const lastingWord = /\b(tune|gpuDevice|gpuBuffer|session|stream|import)\b/;

/** Reports whether code names something whose effects the end of a run cannot undo. */
export function reachesFurther(code: string): boolean {
  return lastingWord.test(code) || (code.match(freeWord) ?? []).some((word) => otherGlobals.has(word));
}

/** Records the plain globals and the library's classes, and returns a function that reports whether any has changed. */
export function watchGlobals(tm: Tilemat): () => boolean {
  const before = snapshot(tm);
  return () => {
    const after = snapshot(tm);
    return after.length !== before.length || after.some((item, i) => !Object.is(item, before[i]));
  };
}

/** Lists the properties of all that runs share, with its prototypes. */
function snapshot(tm: Tilemat): unknown[] {
  const globals = plainGlobals.map((name): unknown => Reflect.get(globalThis, name));
  const classes = [tm, tm.linalg, tm.blas, tm.fft, tm.sparse, tm.io].map((part) => part.constructor);
  const items: unknown[] = [...globals, ...Reflect.ownKeys(globalThis)];
  const owners = new Set([...globals, ...classes, Matrix, SparseMatrix, ExplicitScope]);
  // The loop also visits what it adds.
  for (const owner of owners) {
    if (Object(owner) !== owner) continue;
    const object = owner as object;
    owners.add(Object.getPrototypeOf(object)).add(Reflect.get(object, "prototype"));
    items.push(Object.isExtensible(object));
    for (const key of Reflect.ownKeys(object)) {
      const property: { value?: unknown; get?: unknown } | undefined = Object.getOwnPropertyDescriptor(object, key);
      items.push(key, property?.get ?? property?.value);
    }
  }
  return items;
}
