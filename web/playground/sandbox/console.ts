// A program's console, after https://console.spec.whatwg.org. It prints to the page.
import { Matrix } from "tilemat";
import { limits, type Output } from "../output/protocol.js";
import type { Report } from "../protocol.js";
import { isTabular, tableText } from "./console-table.js";
import { callingLines } from "./evaluate.js";
import { textOf } from "./outputs.js";

type Style = Extract<Output, { kind: "line" }>["style"];

function integerText(value: unknown): string {
  return String(typeof value === "number" ? Math.trunc(value) : parseInt(textOf(value)));
}

const conversions: Record<string, (value: unknown) => string> = {
  s: textOf,
  o: textOf,
  O: textOf,
  d: integerText,
  i: integerText,
  f: (value) => String(parseFloat(textOf(value))),
  c: () => "", // a style
};

/** Joins values by spaces, after putting them in place of any %s and the like in the first. */
function format(...values: unknown[]): string {
  const [first, ...rest] = values;
  if (typeof first !== "string" || rest.length === 0) return values.map(textOf).join(" ");
  const filled = first.replace(/%([soOdifc%])/g, (specifier, letter: string) => {
    const convert = conversions[letter];
    if (!convert) return "%";
    return rest.length > 0 ? convert(rest.shift()) : specifier;
  });
  return [filled, ...rest.map(textOf)].join(" ");
}

/** Returns the methods of one run's console. `showTable` gets the matrices of console.table. */
export function createConsole(send: (report: Report) => void, showTable: (matrix: Matrix) => void) {
  const counts = new Map<string, number>();
  const startTimes = new Map<string, number>();
  let [lines, depth] = [0, 0];

  function sendWithinLimit(report: () => Report): void {
    if (++lines < limits.lines) send(report());
    else if (lines === limits.lines) send({ kind: "line", text: "Further lines are left out." });
  }

  function print(text: () => string, style?: Style): void {
    const indent = "  ".repeat(Math.min(depth, 40));
    sendWithinLimit(() => ({ kind: "line", text: textOf(indent + text().replaceAll("\n", `\n${indent}`)), style }));
  }

  const printer = (style?: Style) => (...values: unknown[]) => {
    print(() => format(...values), style);
  };
  const [log, warn, error] = [printer(), printer("warning"), printer("error")];

  function group(...values: unknown[]): void {
    if (values.length > 0) log(...values);
    depth++;
  }

  function timeLog(label: unknown = "default", ...values: unknown[]): void {
    const start = startTimes.get(textOf(label));
    if (start === undefined) warn("There is no timer %s", label);
    else log("%s: %s ms", label, (performance.now() - start).toFixed(1), ...values);
  }

  return {
    log,
    info: log,
    debug: log,
    dirxml: log,
    warn,
    error,
    group,
    groupCollapsed: group,
    groupEnd() {
      depth = Math.max(depth - 1, 0);
    },
    assert(condition?: unknown, ...values: unknown[]) {
      if (!condition) print(() => (values.length > 0 ? `Assertion failed: ${format(...values)}` : "Assertion failed"), "error");
    },
    dir(value?: unknown) {
      // Unlike log, it also lists the fields of the browser's and the library's objects.
      print(() => textOf(isTabular(value) && !(Symbol.iterator in value) && !(value instanceof Promise) ? { ...value } : value));
    },
    table(data?: unknown, columns?: unknown) {
      if (data instanceof Matrix) showTable(data as Matrix);
      else if (!isTabular(data) || data instanceof Promise) log(data);
      else print(() => tableText(data, Array.isArray(columns) ? columns : undefined), "table");
    },
    trace(...values: unknown[]) {
      const heading = values.length > 0 ? `Trace: ${format(...values)}` : "Trace";
      print(() => [heading, ...callingLines().map((line) => `  at line ${line}`)].join("\n"));
    },
    count(label: unknown = "default") {
      const count = (counts.get(textOf(label)) ?? 0) + 1;
      counts.set(textOf(label), count);
      log("%s: %d", label, count);
    },
    countReset(label: unknown = "default") {
      if (counts.has(textOf(label))) counts.set(textOf(label), 0);
      else warn("There is no count %s", label);
    },
    time(label: unknown = "default") {
      if (startTimes.has(textOf(label))) warn("The timer %s is running already", label);
      else startTimes.set(textOf(label), performance.now());
    },
    timeLog,
    timeEnd(label: unknown = "default") {
      timeLog(label);
      startTimes.delete(textOf(label));
    },
    clear() {
      depth = 0;
      sendWithinLimit(() => ({ kind: "clear" }));
    },
  };
}
