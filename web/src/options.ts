// Checks the options that go to a module which trusts their types.
import { badArgument } from "./errors.js";

/** What an option must be, in words and as a test. @internal */
export type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

/** @internal */
export const text: Rule = ["a string", (value) => typeof value === "string"];
/** @internal */
export const flag: Rule = ["true or false", (value) => typeof value === "boolean"];
/** @internal */
export const whole: Rule = ["a whole number", (value) => Number.isSafeInteger(value) && (value as number) >= 0];
/** @internal */
export const real: Rule = ["a number", (value) => typeof value === "number"];

/** Returns a copy of the options that have rules. @internal */
export function checkOptions(operation: string, options: unknown, rules: Record<string, Rule>): Record<string, unknown> {
  if (typeof options !== "object" || !options) throw badArgument(operation, "options", options);
  const checked: Record<string, unknown> = {};
  for (const [name, [expected, holds]] of Object.entries(rules)) {
    const value: unknown = Reflect.get(options, name);
    if (value !== undefined && !holds(value)) throw badArgument(operation, `${expected} for ${name}`, value);
    checked[name] = Array.isArray(value) ? Array.from(value) : value;
  }
  return checked;
}

/** Returns n, or throws if it is not an integer. @internal */
export function checkInteger(operation: string, n: number): number {
  if (!Number.isSafeInteger(n)) throw badArgument(operation, "an integer", n);
  return n;
}
