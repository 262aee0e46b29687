// Checks of untrusted values, which compose and also give the values their types.

export type Check<T> = (value: unknown) => value is T;

/** The type of the values that pass a check. */
export type Checked<C> = C extends Check<infer T> ? T : never;

export const number: Check<number> = (value) => typeof value === "number";

export const boolean: Check<boolean> = (value) => typeof value === "boolean";

export function whole(max: number): Check<number> {
  return (value): value is number => number(value) && Number.isInteger(value) && value >= 0 && value <= max;
}

export function text(maxLength: number): Check<string> {
  return (value): value is string => typeof value === "string" && value.length <= maxLength;
}

export function literal<T extends string>(...choices: T[]): Check<T> {
  return (value): value is T => choices.includes(value as T);
}

export function instance<T>(kind: new (length: number) => T): Check<T> {
  return (value): value is T => value instanceof kind;
}

export function optional<T>(check: Check<T>): Check<T | undefined> {
  return (value): value is T | undefined => value === undefined || check(value);
}

export function array<T>(check: Check<T>, maxLength: number): Check<T[]> {
  // Unlike every, findIndex also visits holes.
  return (value): value is T[] => Array.isArray(value) && value.length <= maxLength && value.findIndex((item) => !check(item)) < 0;
}

export function union<Checks extends Check<unknown>[]>(...checks: Checks): Check<Checked<Checks[number]>> {
  return (value): value is Checked<Checks[number]> => checks.some((check) => check(value));
}

/** The names of the fields that may be left out. */
type OptionalNames<Fields> = { [Name in keyof Fields]: undefined extends Checked<Fields[Name]> ? Name : never }[keyof Fields];

type CheckedFields<Fields> = { [Name in keyof Fields]: Checked<Fields[Name]> };

export function object<Fields extends Record<string, Check<unknown>>>(fields: Fields) {
  return (value: unknown): value is CheckedFields<Omit<Fields, OptionalNames<Fields>>> & Partial<CheckedFields<Fields>> =>
    typeof value === "object" && value !== null && Object.entries(fields).every(([name, check]) => check(Reflect.get(value, name)));
}
