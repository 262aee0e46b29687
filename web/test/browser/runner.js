// The part of node:test that the suites use.
const tests = [];
let prefix = "";

export function test(name, body) {
  tests.push({ name: prefix + name, body });
}

export { test as it };

export function describe(name, define) {
  prefix = `${name}: `;
  define();
  prefix = "";
}

/** Runs the tests defined since the last run, and returns their names and failures. */
export async function run() {
  const results = [];
  for (const { name, body } of tests.splice(0)) {
    try {
      await body();
      results.push({ name });
    } catch (error) {
      results.push({ name, failure: String(error?.stack ?? error) });
    }
  }
  return results;
}
