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
 * The value of a property of objects whose content is on a device, and so is missing from a copy.
 * It warns when structuredClone, postMessage or JSON.stringify reads it. A whole class can share one.
 * @internal
 */
export class CopyNotice {
  declare readonly advice: string;

  constructor(advice: string) {
    // A clone reads only the properties that are an object's own, and enumerable.
    Object.defineProperties(this, {
      advice: {
        enumerable: true,
        get() {
          warnOnce(`structuredClone or postMessage: ${advice}`);
          return advice;
        },
      },
      toJSON: {
        value() {
          warnOnce(`JSON.stringify: ${advice}`);
        },
      },
    });
  }
}

let lastId = 0;

/** Returns a property's value by which two matrices of one shape differ, to deepEqual and to a framework that compares state. @internal */
export const nextId = (): number => ++lastId;

/** Stands for a matrix's Symbol.toPrimitive. Only a template or String(m) says that it wants text. @internal */
export function toPrimitive(matrix: { toString(): string }, wanted: string): string {
  if (wanted === "number") warnOnce("a matrix was used as a number, which gives NaN: read one with await m.item(), or use methods such as m.greater(5)");
  if (wanted === "default") warnOnce("+ and == see a matrix's description, not its values: use m.add(1), await m.item() or await m.text()");
  return matrix.toString();
}
