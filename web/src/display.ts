// How the library's objects look to consoles, JSON.stringify, structuredClone and frameworks.
import { warnOnce } from "./warnings.js";

/**
 * Names a class's instances, and gives Node's console their toString. Vue puts no proxy
 * around an object with a name of its own, which spares each call the cost.
 * @internal
 */
export function makePrintable(target: { prototype: object }, name: string): void {
  Object.defineProperties(target.prototype, {
    [Symbol.toStringTag]: { value: name },
    [Symbol.for("nodejs.util.inspect.custom")]: {
      value(this: { hint?: string; disposed?: boolean; toString(): string }) {
        return this.toString() + (this.hint && !this.disposed ? ` (${this.hint})` : "");
      },
    },
  });
}

/**
 * Returns a value for a property of an object whose content is on a device. A copy would lack
 * that, so structuredClone and postMessage throw, with the advice, and JSON.stringify warns.
 * @internal
 */
export function copyGuard(advice: string): object {
  // A symbol cannot be cloned, and the error quotes it.
  return Object.defineProperty({ refusal: Symbol(`tilemat: ${advice}`) }, "toJSON", {
    value() {
      warnOnce(`JSON.stringify: ${advice}`);
    },
  });
}

/** Stands for a matrix's Symbol.toPrimitive. `+` does not say that it wants a number, and so gives text. @internal */
export function toPrimitive(matrix: { toString(): string }, wanted: string): string {
  if (wanted === "number") warnOnce("a matrix was used as a number, which gives NaN: read one with await m.item(), or use methods such as m.greater(5)");
  return matrix.toString();
}
