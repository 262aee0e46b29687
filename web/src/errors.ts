/** Why an operation failed: the name of Go's sentinel without its `Err`, in camelCase. */
export type ErrorCode =
  | "shape"
  | "index"
  | "type"
  | "argument"
  | "deviceMismatch"
  | "freed"
  | "readOnly"
  | "singular"
  | "illConditioned"
  | "notPositiveDefinite"
  | "notSymmetric"
  | "notFinite"
  | "noConvergence"
  | "format"
  | "ambiguous"
  | "value"
  | "unavailable"
  | "unsupported"
  | "tooLarge"
  | "outOfMemory"
  | "deviceLost"
  | "closed"
  | "compile"
  | "validation"
  | "canceled"
  | "internal";

/** What tilemat throws, and rejects with. Test the `code`: messages may change. */
export class TilematError extends Error {
  override readonly name = "TilematError";
  /** Why the operation failed. */
  readonly code: ErrorCode;
  /** In the `warning` on a batch: the members that have failed or are ill-conditioned, in ascending order. */
  declare readonly members?: readonly number[];
  /** The code for each of the `members`. */
  declare readonly causes?: readonly ErrorCode[];
  /** From a sparse solver that gave up: what it would have resolved with, from its last iterate. Its scope is the one that an answer would have had. */
  declare readonly result?: unknown;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

const outOfMemoryAdvice =
  ". JavaScript's garbage collector does not see device memory: " +
  "wrap each step in tm.scope(() => ...), or across awaits in tm.newScope(), or dispose matrices";

/** Returns the error for a message of Go's, under the operation's name in JavaScript. @internal */
export function errorFromGo(code: ErrorCode, operation: string, message: string): TilematError {
  const cause = message.replace(/^(\w+\.)?[A-Z]\w*: /, "").replace(/\b[A-Z](?=\w+Each\b)/g, (first) => first.toLowerCase());
  const advice = code === "outOfMemory" && !cause.includes(outOfMemoryAdvice) ? outOfMemoryAdvice : "";
  return new TilematError(code, `${operation}: ${cause}${advice}`);
}

/** Returns the message of anything thrown. @internal */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Names a wrong argument in a message. @internal */
export function describe(value: unknown): string {
  if (typeof value === "string") return `the string ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value === "number") return `the number ${value}`;
  if (value === null || value === undefined) return String(value);
  if (value instanceof Promise) return "a promise (is an await missing?)";
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** Returns the error for an argument that is not what `operation` expected. @internal */
export function badArgument(operation: string, expected: string, got: unknown): TilematError {
  return new TilematError("argument", `${operation}: expected ${expected}, got ${describe(got)}`);
}

/** Returns options, or throws if a bare value stands in their place, where it would be ignored. @internal */
export function optionsOf<O>(operation: string, options: O): O {
  if ((options !== undefined && typeof options !== "object") || options instanceof AbortSignal) {
    throw badArgument(operation, "an object of options", options);
  }
  return options;
}

/** Returns the position of `value` among `choices`, which is how Go is told of it. @internal */
export function indexOfChoice(operation: string, choices: readonly string[], value: string): number {
  const at = choices.indexOf(value);
  if (at < 0) throw badArgument(operation, `one of ${choices.map((name) => `"${name}"`).join(", ")}`, value);
  return at;
}
