// The part of node:assert/strict that the suites use.
const show = (value) => JSON.stringify(value, (_, v) => (typeof v === "number" ? String(v) : v))?.slice(0, 500);

function ok(condition, message = "the condition is false") {
  if (!condition) throw new Error(message);
}

function same(a, b) {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
  const keys = Object.keys(a);
  return a.constructor === b.constructor && keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** Checks an error against a class, a function, a pattern or an object of its properties. */
function check(error, expected) {
  if (expected?.prototype instanceof Error) ok(error instanceof expected, `${error} is not a ${expected.name}`);
  else if (typeof expected === "function") ok(expected(error), `unexpected ${error}`);
  else if (expected instanceof RegExp) ok(expected.test(String(error)), `unexpected ${error}`);
  else {
    for (const [key, want] of Object.entries(expected ?? {})) {
      ok(want instanceof RegExp ? want.test(error[key]) : same(error[key], want), `the ${key} of ${error} is not ${want}`);
    }
  }
}

export default {
  ok,
  equal: (a, b, message) => ok(Object.is(a, b), message ?? `${a} is not ${b}`),
  deepEqual: (a, b, message) => same(a, b) || ok(false, message ?? `${show(a)} is not ${show(b)}`),
  notDeepEqual: (a, b) => ok(!same(a, b), `both are ${show(a)}`),
  match: (text, pattern) => ok(pattern.test(text), `${text} does not match ${pattern}`),
  throws(body, expected) {
    try {
      body();
    } catch (error) {
      return check(error, expected);
    }
    ok(false, `${body} did not throw`);
  },
  rejects: (promise, expected) =>
    (typeof promise === "function" ? promise() : promise).then(
      () => ok(false, "the promise did not reject"),
      (error) => check(error, expected),
    ),
};
