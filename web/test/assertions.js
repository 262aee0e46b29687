// Assertions about matrices and errors.
import assert from "node:assert/strict";
import { TilematError } from "../dist/index.js";

/** Asserts that a matrix has exactly these rows. */
export async function assertRows(matrix, rows) {
  assert.deepEqual(await matrix.toArray(), rows);
}

/** Asserts that a real matrix has these elements, to within so many float32 epsilons of each. */
export async function assertNear(matrix, expected, epsilons) {
  const actual = await matrix.data();
  assert.equal(actual.length, expected.length);
  expected.forEach((want, at) => {
    assert.ok(Math.abs(actual[at] - want) <= epsilons * 2 ** -23 * Math.abs(want), `element ${at} is ${actual[at]}, not ${want}`);
  });
}

/** Returns a check, for assert.throws and assert.rejects, of a TilematError's code and message. */
export function failure(code, message = /./) {
  return (error) => {
    assert.ok(error instanceof TilematError, `not a TilematError: ${error?.stack}`);
    assert.equal(error.code, code, `${error.code}, not ${code}: ${error.message}`);
    assert.match(error.message, message);
    return true;
  };
}
