// Checks the names of options, and the values of those that go to a module which trusts their types.
import { badArgument, describe, optionsOf } from "./errors.js";
import { intendedName } from "./spelling.js";
import { warnOnce } from "./warnings.js";

/** Returns options, after a warning of each that is not among `names`. It never throws. @internal */
export function warnOfUnknown<O>(operation: string, options: O, names: readonly string[]): O {
  if (!isOptions(options)) {
    // An AbortController serves, as it has a signal. A bare signal is refused by optionsOf.
    if (typeof options === "object" && options && !(options instanceof AbortSignal) && !names.some((name) => name in options)) {
      warnOnce(`${operation} ignores ${describe(options)} in the place of its options: it takes { ${names.join(", ")} }`);
    }
    return options;
  }
  for (const name in options) {
    if (names.includes(name) || (options as O)[name] === undefined) continue;
    const intended = intendedName(name, names);
    const advice = intended ? `did you mean "${intended}"?` : `it takes ${names.join(", ")}`;
    warnOnce(`${operation} ignores the unknown option "${name}": ${advice}`);
  }
  return options;
}

/** The same as warnOfUnknown, but throws if a bare value stands in place of the options. @internal */
export function readOptions<O>(operation: string, options: O, names: readonly string[]): O {
  return options === undefined ? options : warnOfUnknown(operation, optionsOf(operation, options), names);
}

/** Reports whether an argument is an object that could be options, unlike a number, an array or a signal. @internal */
export function isOptions(value: unknown): value is object {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** The names in WaitOptions. @internal */
export const waitNames = ["signal"];
/** The names in ProgressOptions. @internal */
export const progressNames = ["signal", "onProgress"];

/** What an option must be, in words and as a test. @internal */
export type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

/** @internal */
export const text: Rule = ["a string", (value) => typeof value === "string"];
/** @internal */
export const flag: Rule = ["true or false", (value) => typeof value === "boolean"];
/** @internal */
export const whole: Rule = ["a whole number", (value) => Number.isSafeInteger(value) && (value as number) >= 0];
/** For an option that is checked where it is used. @internal */
export const anything: Rule = ["", () => true];
/** @internal */
export const real: Rule = ["a number", (value) => typeof value === "number"];

/** Returns a copy of the options that have rules, and warns of any that is neither one of these nor among `others`. @internal */
export function checkOptions(
  operation: string,
  options: unknown,
  rules: Record<string, Rule>,
  others: readonly string[] = [...progressNames, "wasm"],
): Record<string, unknown> {
  if (typeof options !== "object" || !options) throw badArgument(operation, "options", options);
  warnOfUnknown(operation, options, [...Object.keys(rules), ...others]);
  return checkValues(operation, options, rules);
}

/** Returns a copy of the options that have rules, or throws if one breaks its rule. @internal */
export function checkValues(operation: string, options: object, rules: Record<string, Rule>): Record<string, unknown> {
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
